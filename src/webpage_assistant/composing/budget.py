"""Shares a token budget among pages."""

from dataclasses import dataclass

from webpage_assistant.composing.prompt import Source, source_block, source_of
from webpage_assistant.excerpting.excerpts import SMALLEST_EXCERPT, Cutter, Excerpt, Onward
from webpage_assistant.excerpting.tokens import TokenCounter
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.results import Page

# A little under a page's share, so that one more cut is mostly enough.
_AIM = 0.98
_FULL_ENOUGH = 0.9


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
    cutters = [Cutter(request.page, request.wish, request.onward) for request in requests]
    pages = [request.page for request in requests]
    wanted = [_fit(page, cutter, max_characters) for page, cutter in zip(pages, cutters, strict=True)]
    # No token is shorter than a byte, so most turns need no counting.
    if sum(len(_block_of(page).encode(errors="replace")) for page in wanted) <= budget:
        return wanted
    needs = [count(_block_of(page)) for page in wanted]
    for kept in range(len(requests), 0, -1):
        fitted = {}
        left = budget
        for position, index in enumerate(sorted(range(kept), key=needs.__getitem__)):
            share = left // (kept - position)
            fitted[index], tokens = _shrink(
                pages[index], cutters[index], wanted[index], needs[index], share, count
            )
            left -= tokens
            if tokens > share:
                break
        else:
            return [fitted[index] for index in range(kept)]
    return []


def _shrink(
    page: Page, cutter: Cutter, fitted: Fitted, tokens: int, share: int, count: TokenCounter
) -> tuple[Fitted, int]:
    """The page within `share` tokens, or else at its smallest, and its tokens."""
    frame = count(source_block(99, source_of(page, ""))) if tokens > share else 0
    too_long = too_many = 0
    while tokens > share > frame and fitted.limit > SMALLEST_EXCERPT:
        too_long, too_many = min(fitted.limit, len(fitted.source.text)), tokens
        limit = int(too_long * (share - frame) / (tokens - frame) * _AIM)
        # Side text goes before any of the main text does.
        if limit < len(page.markdown) < too_long:
            limit = len(page.markdown)
        fitted = _fit(page, cutter, max(SMALLEST_EXCERPT, limit))
        tokens = count(_block_of(fitted))
    if too_many and tokens < share * _FULL_ENOUGH:
        # Tokens are not spread evenly: the last line is English, whatever the page's script.
        more = (too_long - fitted.limit) * (share - tokens) / (too_many - tokens) * _FULL_ENOUGH
        longer = _fit(page, cutter, fitted.limit + max(int(more), 0))
        if (needed := count(_block_of(longer))) <= share:
            return longer, needed
    return fitted, tokens


def _fit(page: Page, cutter: Cutter, limit: int) -> Fitted:
    piece = cutter.cut(limit)
    return Fitted(source_of(page, piece.text), piece, limit, not cutter.is_settled(limit))


def _block_of(page: Fitted) -> str:
    return source_block(99, page.source) + "\n"
