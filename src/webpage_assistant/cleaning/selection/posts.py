"""Posts: those that only comment on an article, and the authors, dates and accepted answer of a thread."""

import numpy as np

from webpage_assistant.cleaning.parsing.byline_words import OTHER_DATE_WORDS, UPDATED_WORDS
from webpage_assistant.cleaning.parsing.dates import find_dates
from webpage_assistant.cleaning.parsing.document import Flags, Numbers
from webpage_assistant.cleaning.parsing.markup_names import (
    AUTHOR_NAME,
    COMMENT_NAME,
    POST_TYPES,
    PROFILE_ADDRESS,
    RELATIVE_TIME,
    TIME_TAGS,
)
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.scoring.hashed_words import Glyph

_MAX_LINE_LENGTH = 60
_MAX_DATE_LINE_LENGTH = 100
_MAX_AUTHOR_BLOCKS = 12
_MAX_DATE_LINES = 2000
_PARAGRAPH_LENGTH = 100
_ARTICLE_LENGTH = 1000
_THREAD_CHANCE = 0.7


def comments_on_an_article(evidence: Evidence, chances: Numbers) -> Flags:
    """They go to side text together, unless the scorer is sure that they are what the page is for."""
    blocks, document = evidence.blocks, evidence.blocks.document
    prose = evidence.prose * (evidence.length > _PARAGRAPH_LENGTH)
    boxes = (
        (blocks.last - blocks.first > 1)
        & (blocks.element_sum(prose) > 0)
        & ~document.holding(document.tagged("h1"))
    )
    comments = document.within(document.named(COMMENT_NAME.search, boxes))[blocks.holder]
    expected = chances * prose
    is_article = expected[~comments].sum() > _ARTICLE_LENGTH and evidence.metadata.genres.isdisjoint(
        POST_TYPES
    )
    found: Flags = comments & (
        is_article and expected[comments].sum() < _THREAD_CHANCE * prose[comments].sum()
    )
    return found


def post_details(evidence: Evidence, kept: Flags) -> Flags:
    blocks = evidence.blocks
    details = np.zeros(len(blocks), bool)
    details[blocks.first[blocks.accepted & (blocks.element_sum(kept) > 0)]] = True
    authors = _first_in_each_post(evidence, kept, _authors(evidence))
    if authors.any():
        details |= authors | _first_in_each_post(evidence, kept, _dates(evidence))
    return details


def _authors(evidence: Evidence) -> Flags:
    blocks, document = evidence.blocks, evidence.blocks.document
    is_brief = (blocks.element_sum(~evidence.furniture) > 0) & (
        blocks.last - blocks.first < _MAX_AUTHOR_BLOCKS
    )
    is_author = document.within(document.named(AUTHOR_NAME.search, is_brief))[blocks.holder]
    is_short = (evidence.length < _MAX_LINE_LENGTH) & (blocks.size > 2) & ~evidence.furniture
    link = document.nearest(document.tagged("a"))[blocks.holder]
    for block in document.each(is_short & ~is_author & (link > 0)):
        is_author[block] = bool(
            PROFILE_ADDRESS.search(document.attributes[link[block]].get("href", "")[:200])
        )
    found: Flags = is_author & is_short
    return found


def _dates(evidence: Evidence) -> Flags:
    blocks, document = evidence.blocks, evidence.blocks.document
    is_short = (evidence.length < _MAX_DATE_LINE_LENGTH) & (evidence.hashed.glyphs[:, Glyph.DIGIT] > 0)
    is_time = document.within(document.tagged(*TIME_TAGS))[blocks.holder]
    dates = np.zeros(len(blocks), bool)
    for block in document.each(is_short & ~evidence.furniture)[:_MAX_DATE_LINES]:
        line = blocks.openings[block].lower()
        if is_time[block] or find_dates(line) or RELATIVE_TIME.search(line):
            # The day on which the author joined stands beside the post too, often under a label of its own.
            is_label = blocks.size[block - 1] < 20 and not evidence.hashed.glyphs[block - 1, Glyph.DIGIT]
            label = blocks.openings[block - 1].lower() if is_label else ""
            dates[block] = not (OTHER_DATE_WORDS.search(f"{label} {line}") or UPDATED_WORDS.search(line))
    return dates


def _first_in_each_post(evidence: Evidence, kept: Flags, lines: Flags) -> Flags:
    """A post is the closest element around such a line that holds kept text. A thread has two or more."""
    blocks, chosen = evidence.blocks, np.flatnonzero(lines)
    firsts = np.zeros(len(blocks), bool)
    if len(chosen) > 1:
        held = blocks.element_sum(kept * evidence.length * ~lines)
        posts, first = np.unique(blocks.document.nearest(held > 0)[blocks.holder[chosen]], return_index=True)
        is_post = (posts > 0) & (held[posts] < held[0])
        firsts[chosen[first[is_post]]] = is_post.sum() > 1
    return firsts
