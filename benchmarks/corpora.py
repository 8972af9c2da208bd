"""The scores that the public corpora define."""

import html
import re
from collections import Counter
from collections.abc import Iterable

from markdown_it import MarkdownIt

from training.corpora import SnippetPage, words_of

_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered_text(markdown: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", _RENDERER.render(markdown)))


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
