"""The public corpora, read in their publishers' layouts, and their scores.

WCXB v1.0, development split: Murrough Foley, CC BY 4.0.
Trafilatura's evaluation set ("multilingual"): Adrien Barbaresi and contributors, Apache 2.0.
"""

import gzip
import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@dataclass(frozen=True)
class WcxbPage:
    url: str
    html: bytes
    page_type: str
    main_content: str


@dataclass(frozen=True)
class SnippetPage:
    url: str
    html: bytes
    wanted: tuple[str, ...]
    unwanted: tuple[str, ...]


def wcxb_pages(folder: Path | str) -> Iterator[WcxbPage]:
    """The pages under `folder`/wcxb."""
    split = Path(folder, "wcxb", "dev")
    for path in sorted((split / "ground-truth").iterdir()):
        record = json.loads(path.read_bytes())
        yield WcxbPage(
            url=record["url"],
            html=gzip.decompress((split / "html" / f"{path.stem}.html.gz").read_bytes()),
            page_type=record["_internal"]["page_type"]["primary"],
            main_content=record["ground_truth"].get("main_content") or "",
        )


def multilingual_pages(folder: Path | str) -> Iterator[SnippetPage]:
    """The pages under `folder`/multilingual."""
    root = Path(folder, "multilingual")
    for url, record in json.loads((root / "evaldata.json").read_bytes()).items():
        places = (root / name / record["file"] for name in ("html", "cache", "eval"))
        if path := next(filter(Path.exists, places), None):
            yield SnippetPage(url, path.read_bytes(), tuple(record["with"]), tuple(record["without"]))


def rendered_text(markdown: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", _RENDERER.render(markdown)))


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def word_scores(markdown: str, main_content: str) -> tuple[float, float, float]:
    """Precision, recall and F1 of the word counts of the rendered Markdown."""
    found, wanted = Counter(words_of(rendered_text(markdown))), Counter(words_of(main_content))
    if not found and not wanted:
        return 1.0, 1.0, 1.0
    shared = (found & wanted).total()
    if not shared:
        return 0.0, 0.0, 0.0
    return shared / found.total(), shared / wanted.total(), 2 * shared / (found.total() + wanted.total())


def snippet_counts(markdown: str, page: SnippetPage) -> tuple[int, int, int]:
    """Wanted snippets found, unwanted ones found, and wanted ones missed."""
    text = " ".join(rendered_text(markdown).split())
    found, stray = (
        sum(" ".join(snippet.split()) in text for snippet in group) for group in (page.wanted, page.unwanted)
    )
    return found, stray, len(page.wanted) - found


def snippet_scores(counts: Iterable[tuple[int, int, int]]) -> tuple[float, float, float]:
    """Precision, recall and F-score over all the pages' snippets."""
    found, stray, missed = map(sum, zip(*counts, strict=True))
    return found / (found + stray), found / (found + missed), 2 * found / (2 * found + stray + missed)
