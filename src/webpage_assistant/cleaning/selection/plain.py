"""Pages with little markup. They give the scorer little to go on, but their markup means what it says."""

import numpy as np

from webpage_assistant.cleaning.blocks.splitting import Blocks
from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.furniture.marked import named_after_heading
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.parsing.markup_names import (
    COMMENTS_NAME,
    LEGAL_LINE,
    PROMOTION_NAME,
    SIDE_MATTER_NAME,
)
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.scoring.hashed_words import Glyph

_MAX_MENU_ITEM_LENGTH = 30
_MAX_LEGAL_LINE_LENGTH = 200
_MOST_OF_PAGE = 0.9


def count_kinds(evidence: Evidence) -> int:
    """The kinds of element that hold text other than furniture."""
    blocks = evidence.blocks
    return int(
        np.count_nonzero(np.bincount(blocks.document.kind[blocks.element_sum(~evidence.furniture) > 0]))
    )


def plain_page_content(evidence: Evidence, scored: Flags) -> Flags:
    """Everything but side matter and menus. Comments and stray links stay if the scorer chose them."""
    blocks, document = evidence.blocks, evidence.blocks.document
    is_main = document.is_main | document.tagged("article")
    possible = ~_side_matter(evidence, is_main) & ~evidence.furniture
    is_link = (blocks.link_size > 0.8 * blocks.size) & (blocks.form == BlockForm.PROSE)
    comments = document.within(document.named(COMMENTS_NAME.search, blocks.last > blocks.first))
    is_text = possible & ~is_link & ~comments[blocks.holder]
    is_chosen = scored & (~is_link | (evidence.length > _MAX_MENU_ITEM_LENGTH))
    kept: Flags = possible & (
        is_text | is_chosen | (is_link & _links_as_content(evidence, is_text, is_link, is_main))
    )
    return kept if kept.any() else scored


def _side_matter(evidence: Evidence, is_main: Flags) -> Flags:
    blocks, document = evidence.blocks, evidence.blocks.document
    prose = evidence.held_prose
    in_main = document.within(is_main)
    is_banner = document.tagged("header") | document.with_role(("banner",))
    is_banner &= ~in_main & ~document.within(document.tagged("section", "li", "a"))
    body = blocks.element_sum(evidence.prose * (blocks.form != BlockForm.HEADING))
    is_linked = body < blocks.element_sum(blocks.link_size)
    aside = (document.tagged("aside") | document.with_role(("complementary",))) & (~in_main | is_linked)
    nameable = ~document.tagged("section", "span", "h2", "h3", "h4") | is_linked
    has_controls = document.holding(document.tagged("button", "input"))
    named = document.named(SIDE_MATTER_NAME.search, nameable)
    named |= document.named(
        PROMOTION_NAME.search, nameable & (has_controls | document.holding(document.tagged("a")))
    )
    named &= ~named_after_heading(blocks, named & ~is_linked & ~has_controls)
    named &= prose < _MOST_OF_PAGE * prose[0]
    # What makes up nearly all of a page, as a newsletter's sections do, is its content.
    if (
        is_main.any()
        or evidence.prose[document.within(named)[blocks.holder]].sum() < _MOST_OF_PAGE * prose[0]
    ):
        aside |= named
    aside |= is_banner & ~_post_headers(blocks, is_main)
    # Not the wrapper of a page that merely has a sidebar.
    main_blocks = blocks.element_sum(in_main[blocks.holder])
    aside &= ~document.holding(document.tagged("main", "h1")) & (prose < _MOST_OF_PAGE * prose[0])
    aside &= ~document.holding(is_main) | (main_blocks < main_blocks[0])

    found: Flags = document.within(aside)[blocks.holder]
    is_line = (
        ~found & ~evidence.furniture & ~in_main[blocks.holder] & (evidence.length < _MAX_LEGAL_LINE_LENGTH)
    )
    for block in np.flatnonzero(is_line)[-3:]:
        found[block] = bool(LEGAL_LINE.search(blocks.openings[block]))
    return found


def _post_headers(blocks: Blocks, is_main: Flags) -> Flags:
    """What may head one post or release: a heading or a date, with no menu and not beside the whole page."""
    document = blocks.document
    holds_page = document.holding(is_main | document.tagged("h1")) | document.tagged("body")
    has_menu = blocks.element_sum(blocks.link_size * (blocks.form != BlockForm.HEADING)) > 0
    headers: Flags = document.holding(document.tagged("h2", "h3", "time")) & ~has_menu
    return headers & ~holds_page[document.parent]


def _links_as_content(evidence: Evidence, is_text: Flags, is_link: Flags, is_main: Flags) -> Flags:
    """Where a bare link is no menu: among text, under a heading or a colon, or on a page of links."""
    blocks, document = evidence.blocks, evidence.blocks.document
    is_heading = blocks.form == BlockForm.HEADING
    if not (is_text & ~is_heading).any():
        return is_link
    section = document.nearest(is_main | document.tagged("section"))[blocks.holder]
    in_section = (section > 0) & (blocks.element_sum(is_text) > 0)[section]
    is_card = (blocks.last - blocks.first)[document.nearest(document.tagged("a"))[blocks.holder]] > 1
    is_between = np.logical_or.accumulate(is_text) & np.logical_or.accumulate(is_text[::-1])[::-1]
    lead = np.maximum.accumulate(np.arange(len(blocks)) * ~is_link)
    is_introduced = (is_text & (is_heading | (evidence.hashed.ending == Glyph.COLON)))[lead]
    found: Flags = in_section | is_card | is_between | is_introduced
    return found
