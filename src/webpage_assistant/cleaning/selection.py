"""Which blocks are kept: the scorer's best set, then what a reader needs for that to make sense."""

import numpy as np

from webpage_assistant.cleaning.blocks import BlockForm
from webpage_assistant.cleaning.document import Flags, Indices, Numbers
from webpage_assistant.cleaning.evidence import Evidence
from webpage_assistant.cleaning.vocabulary import (
    AUTHOR_NAME,
    COMMENTS_NAME,
    CURRENCY_WORD,
    LEGAL_LINE,
    LIST_TAGS,
    PROFILE_ADDRESS,
    SIDE_MATTER_NAME,
)
from webpage_assistant.cleaning.wording import Glyph

# A site's template has hundreds of kinds of element. The fewer there are, the less the scorer's doubt counts.
_PLAIN_PAGE_KINDS = (26, 60)
_PLAIN_PAGE_LEAST_CHANCES = (0, 0.3)
_MAX_CARD_BLOCKS = 24
_MAX_CARD_LENGTH = 900
_MAX_LABEL_LENGTH = 60
_MIN_COPY_LENGTH = 120  # Shorter texts repeat for good reason, as the features of plans do.


def select_blocks(evidence: Evidence, chances: Numbers) -> Flags:
    kept = best_expected_set(chances, evidence.length) & ~evidence.furniture
    kinds = np.count_nonzero(np.bincount(evidence.blocks.document.kind[evidence.name > 0]))
    if kinds <= _PLAIN_PAGE_KINDS[-1]:
        least_chance = np.interp(kinds, _PLAIN_PAGE_KINDS, _PLAIN_PAGE_LEAST_CHANCES)
        kept = _plain_page_content(evidence, kept) & (kept | (chances >= least_chance))
    for rule in (
        _whole_lists,
        _prices_with_names,
        _post_authors,
        _enclosed_data,
        _holes,
        _headings_above,
        _page_heading,
    ):
        evidence.blocks.document.checkpoint()
        kept |= rule(evidence, kept) & ~evidence.furniture
    return kept if kinds <= _PLAIN_PAGE_KINDS[-1] else kept & ~_second_copies(evidence, kept)


def best_expected_set(chances: Numbers, lengths: Numbers) -> Flags:
    """The likeliest blocks, as many as give the best expected F1. Never none."""
    order = np.argsort(-chances)
    expected = np.cumsum((chances * lengths)[order])
    scores = expected / (np.cumsum(lengths[order]) + expected[-1])
    return chances >= chances.item(order[scores.argmax()])


def _plain_page_content(evidence: Evidence, scored: Flags) -> Flags:
    """A page with little markup gives the scorer little to go on, but its markup means what it says."""
    blocks, document = evidence.blocks, evidence.blocks.document
    holder = blocks.holder
    prose = blocks.element_sum(evidence.prose)
    is_main = document.tagged("main", "article") | document.with_role(("main",))
    in_main = document.within(is_main)
    is_banner = document.tagged("header") | document.with_role(("banner",))
    is_banner &= ~document.within(document.tagged("section", "li", "a"))
    aside = (document.tagged("aside") | document.with_role(("complementary",)) | is_banner) & ~in_main
    aside |= document.named(SIDE_MATTER_NAME.search, ~document.tagged("section", "span", "h2", "h3", "h4"))
    aside &= ~document.holding(document.tagged("main", "h1")) & (prose < 0.9 * prose[0])
    aside &= ~document.holding(is_main) | (blocks.element_sum(in_main[holder]) < in_main[holder].sum())
    possible = ~document.within(aside)[holder] & ~evidence.furniture
    for block in np.flatnonzero(possible & ~in_main[holder] & (evidence.length < 200))[-3:]:
        possible[block] = not LEGAL_LINE.search(blocks.openings[block])

    is_link = (blocks.link_size > 0.8 * blocks.size) & (blocks.form == BlockForm.PROSE)
    is_text = possible & ~is_link & ~document.within(document.named(COMMENTS_NAME.search, prose > 0))[holder]
    section = document.nearest(is_main | document.tagged("section"))[holder]
    has_text = blocks.element_sum(is_text) > 0
    is_card = (blocks.last - blocks.first)[document.nearest(document.tagged("a"))[holder]] > 1
    is_between = np.logical_or.accumulate(is_text) & np.logical_or.accumulate(is_text[::-1])[::-1]
    is_wanted_link = ((section > 0) & has_text[section]) | is_card | is_between
    has_body = (is_text & (blocks.form != BlockForm.HEADING)).any()
    kept = possible & (is_text | np.where(is_link, is_wanted_link | (not has_body), scored))
    kept |= possible & scored & (evidence.length > _MAX_LABEL_LENGTH / 2)
    return kept if kept.any() else scored


def _second_copies(evidence: Evidence, kept: Flags) -> Flags:
    """Paragraphs that a template prints again, for a carousel, a phone layout or a signature."""
    blocks = evidence.blocks
    copies: Flags = (
        kept & (evidence.copies > 1) & (evidence.length > _MIN_COPY_LENGTH) & (blocks.form == BlockForm.PROSE)
    )
    seen = set()
    for block in blocks.document.each(copies):
        text = "".join(blocks.pieces[blocks.start[block] : blocks.end[block]]).strip()
        copies[block] = text in seen
        seen.add(text)
    return copies


def _whole_lists(evidence: Evidence, kept: Flags) -> Flags:
    blocks, document = evidence.blocks, evidence.blocks.document
    items = document.subtree_sum(document.tagged("li", "dt", "dd"))
    is_simple = document.tagged(*LIST_TAGS) & (blocks.last - blocks.first <= 2 * items)
    is_kept = blocks.element_sum(kept * evidence.length) > blocks.element_sum(evidence.length) / 2
    return document.within(is_simple & is_kept)[blocks.holder]


def _prices_with_names(evidence: Evidence, kept: Flags) -> Flags:
    """In a plan's or a product's card, the price and the name stay together."""
    blocks, document, glyphs = evidence.blocks, evidence.blocks.document, evidence.wording.glyphs
    is_price: Flags = (
        (glyphs[:, Glyph.DIGIT] > 0) & (evidence.length < _MAX_LABEL_LENGTH) & ~evidence.furniture
    )
    for block in document.each(is_price & (glyphs[:, Glyph.CURRENCY] == 0)):
        is_price[block] = bool(CURRENCY_WORD.search(blocks.openings[block]))
    if not is_price.any():
        return is_price
    is_small = (blocks.last - blocks.first <= _MAX_CARD_BLOCKS) & (
        blocks.element_sum(evidence.length) <= _MAX_CARD_LENGTH
    )

    def cards(of: Flags, holding: Flags) -> Indices:
        found: Indices = document.nearest(is_small & (blocks.element_sum(holding) > 0))[blocks.holder]
        return found * of

    prices = (cards(is_price, kept & ~is_price) > 0) | (is_price & kept)
    is_heading = (blocks.form == BlockForm.HEADING) & ~is_price
    titled = cards(prices, is_heading)
    found: Flags = prices | (is_heading & document.within(document.flags(titled[titled > 0]))[blocks.holder])
    untitled = cards(prices & (titled == 0), ~is_price)
    found[blocks.first[untitled[untitled > 0]]] = True
    # A product's own price is the first after its name.
    for title in np.flatnonzero(kept & document.tagged("h1")[blocks.container])[:1]:
        found[title + np.flatnonzero(is_price[title : title + _MAX_CARD_BLOCKS // 2])[:1]] = True
    return found


def _post_authors(evidence: Evidence, kept: Flags) -> Flags:
    """The first name in each kept post of a thread."""
    blocks, document = evidence.blocks, evidence.blocks.document
    is_brief = (blocks.element_sum(~evidence.furniture) > 0) & (blocks.last - blocks.first < 12)
    is_author = document.within(document.named(AUTHOR_NAME.search, is_brief))
    is_author = is_author[blocks.holder]
    is_short = (evidence.length < _MAX_LABEL_LENGTH) & (blocks.size > 2) & ~evidence.furniture
    link = document.nearest(document.tagged("a"))[blocks.holder]
    for block in document.each(is_short & ~is_author & (link > 0)):
        is_author[block] = bool(
            PROFILE_ADDRESS.search(document.attributes[link[block]].get("href", "")[:200])
        )
    named = np.flatnonzero(is_author & is_short)
    held = blocks.element_sum(kept * evidence.length * ~is_author)
    posts, first = np.unique(document.nearest(held > 0)[blocks.holder[named]], return_index=True)
    is_post = (posts > 0) & (held[posts] < held[0])
    authors = np.zeros(len(blocks), bool)
    authors[named[first[is_post]]] = is_post.sum() > 1
    return authors


def _enclosed_data(evidence: Evidence, kept: Flags) -> Flags:
    """Tables and listings that directly follow kept text in the same group."""
    blocks = evidence.blocks
    follows = np.append(False, kept[:-1]) & (blocks.first[evidence.surroundings[0]] < np.arange(len(blocks)))
    data: Flags = follows & (blocks.form >= BlockForm.TABLE) & (blocks.link_size < blocks.size / 2)
    return data


def _holes(evidence: Evidence, kept: Flags) -> Flags:
    """Text left out of a group that is otherwise kept, such as one value among a product's details."""
    blocks, group = evidence.blocks, evidence.surroundings[0]
    is_between = np.append(False, kept[:-1]) & np.append(kept[1:], False)
    is_mostly_kept = (2 * blocks.element_sum(kept) >= blocks.last - blocks.first)[group]
    holes: Flags = is_between & is_mostly_kept & (blocks.link_size < blocks.size) & ~evidence.is_repeat
    return holes


def _headings_above(evidence: Evidence, kept: Flags) -> Flags:
    headings: Flags = (evidence.blocks.form == BlockForm.HEADING) & np.append(kept[1:], False)
    return headings


def _page_heading(evidence: Evidence, kept: Flags) -> Flags:
    """The last `h1` before the body of the text, if no other was kept."""
    blocks = evidence.blocks
    is_title = (
        blocks.document.tagged("h1")[blocks.container]
        & (blocks.form == BlockForm.HEADING)
        & ~evidence.furniture
    )
    mass = np.cumsum(kept * evidence.length)
    candidates = np.flatnonzero(is_title & (mass <= mass[-1] / 2) & (blocks.link_size < blocks.size))
    title = np.zeros(len(blocks), bool)
    title[candidates[-1:]] = not (is_title & kept).any()
    return title
