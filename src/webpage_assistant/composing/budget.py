"""Shares a token budget among pages."""

from dataclasses import dataclass

from webpage_assistant.composing.prompt import Source, source_block, source_of
from webpage_assistant.excerpting.excerpts import SMALLEST_EXCERPT, Excerpt, Onward, cut_page, is_settled
from webpage_assistant.excerpting.tokens import TokenCounter
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.results import Page


@dataclass(frozen=True)
class PageRequest:
    page: Page
    wish: Wish
    onward: Onward | None


@dataclass(frozen=True)
class Fitted:
    source: Source
    excerpt: Excerpt
    # In characters: what the page ended with.
    limit: int
    needs_queries: bool


def fit_pages(
    requests: list[PageRequest], max_characters: int, budget: int, count: TokenCounter
) -> list[Fitted]:
    """The last pages are left out if there is no room at all.

    Pages that need less than an equal share leave the rest to the others.
    """
    wanted = [_fit(request, max_characters) for request in requests]
    # No token is shorter than a byte, so most turns need no counting.
    if sum(len(_block_of(page).encode()) for page in wanted) <= budget:
        return wanted
    needs = [count(_block_of(page)) for page in wanted]
    for kept in range(len(requests), 0, -1):
        fitted, left = {}, budget
        for position, index in enumerate(sorted(range(kept), key=needs.__getitem__)):
            share = left // (kept - position)
            page, tokens = wanted[index], needs[index]
            while tokens > share and page.limit > SMALLEST_EXCERPT:
                limit = int(min(page.limit, len(page.source.text)) * share / tokens * 0.97)
                page = _fit(requests[index], max(SMALLEST_EXCERPT, limit))
                tokens = count(_block_of(page))
            fitted[index] = page
            left -= tokens
        if left >= 0:
            return [fitted[index] for index in range(kept)]
    return []


def _fit(request: PageRequest, limit: int) -> Fitted:
    page, wish = request.page, request.wish
    piece = cut_page(page, limit, wish, onward=request.onward)
    return Fitted(source_of(page, piece.text), piece, limit, not is_settled(page, limit, wish))


def _block_of(page: Fitted) -> str:
    return source_block(99, page.source) + "\n"
