"""Shares a token budget among pages."""

from collections.abc import Callable

from webpage_assistant.composing.prompt import Source, source_block, source_of
from webpage_assistant.excerpting.excerpts import SMALLEST_EXCERPT, Excerpt
from webpage_assistant.excerpting.tokens import TokenCounter
from webpage_assistant.results import Page

PageCutter = Callable[[Page, int], Excerpt]


def fit_pages(
    pages: list[Page], cut: PageCutter, max_characters: int, budget: int, count: TokenCounter
) -> list[tuple[Source, bool]]:
    """Each page's source, and whether it was cut. The last pages are left out if there is no room at all.

    Pages that need less than an equal share leave the rest to the others.
    """
    wanted = [_cut_source(page, cut, max_characters) for page in pages]
    # No token is shorter than a byte, so most turns need no counting.
    if sum(len(_block_of(source).encode()) for source, _ in wanted) <= budget:
        return wanted
    needs = [count(_block_of(source)) for source, _ in wanted]
    for kept in range(len(pages), 0, -1):
        fitted, left = {}, budget
        for position, index in enumerate(sorted(range(kept), key=needs.__getitem__)):
            share = left // (kept - position)
            (source, is_cut), tokens, limit = wanted[index], needs[index], max_characters
            while tokens > share and limit > SMALLEST_EXCERPT:
                limit = max(SMALLEST_EXCERPT, int(min(limit, len(source.text)) * share / tokens * 0.97))
                source, is_cut = _cut_source(pages[index], cut, limit)
                tokens = count(_block_of(source))
            fitted[index] = source, is_cut
            left -= tokens
        if left >= 0:
            return [fitted[index] for index in range(kept)]
    return []


def _cut_source(page: Page, cut: PageCutter, limit: int) -> tuple[Source, bool]:
    piece = cut(page, limit)
    return source_of(page, piece.text), piece.is_truncated


def _block_of(source: Source) -> str:
    return source_block(99, source) + "\n"
