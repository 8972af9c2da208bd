"""The public corpora, read in their publishers' layouts.

WCXB v1.0, development split: Murrough Foley, CC BY 4.0.
Trafilatura's evaluation set ("multilingual"): Adrien Barbaresi and contributors, Apache 2.0.
"""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class WcxbPage:
    url: str
    html: bytes
    page_type: str
    main_content: str
    name: str
    author: str
    published: str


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
            name=f"dev/{path.stem}",
            author=record["ground_truth"].get("author") or "",
            published=record["ground_truth"].get("publish_date") or "",
        )


def multilingual_pages(folder: Path | str) -> Iterator[SnippetPage]:
    """The pages under `folder`/multilingual."""
    root = Path(folder, "multilingual")
    for url, record in json.loads((root / "evaldata.json").read_bytes()).items():
        places = (root / name / record["file"] for name in ("html", "cache", "eval"))
        if path := next(filter(Path.exists, places), None):
            yield SnippetPage(url, path.read_bytes(), tuple(record["with"]), tuple(record["without"]))


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
