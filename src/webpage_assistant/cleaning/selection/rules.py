"""Which blocks are kept: the scorer's best set, then what a reader needs for that to make sense."""

import numpy as np

from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.parsing.document import Flags, Indices, Numbers
from webpage_assistant.cleaning.parsing.markup_names import (
    INFOBOX_NAME,
    LIST_TAGS,
    SIDE_BOX_NAME,
)
from webpage_assistant.cleaning.parsing.structured_data import listed, text_of
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.scoring.hashed_words import Glyph
from webpage_assistant.cleaning.selection.plain import count_kinds, plain_page_content
from webpage_assistant.cleaning.selection.posts import comments_on_an_article, post_details
from webpage_assistant.text.characters import letters_of
from webpage_assistant.text.currencies import CURRENCY

# A site's template has hundreds of kinds of element. The fewer there are, the less the scorer's doubt counts.
_PLAIN_PAGE_KINDS = (16, 32)
_PLAIN_PAGE_LEAST_CHANCES = (0, 0.45)
# The expected F1 is best when the least chance is half of it. Where the scorer is sure of a page, as it is
# of articles, the least chance is raised; what that loses is still side text.
_EXPECTED_F1 = (0.66, 0.94)
_STRICTNESS = (0.9, 1.3)
_PATTERN_SHARE = 0.4
_SURE_CHANCE = 0.85
_MAX_CARD_BLOCKS = 24
_MAX_CARD_LENGTH = 900
_MAX_LABEL_LENGTH = 60
_MAX_FORMULA_NUMBER = 6
_TEX_OPENINGS, _TEX_ENDINGS = ("$", "\\[", "\\begin{"), ("$", "\\]", "}")
_MIN_COPY_LENGTH = 120  # Shorter texts repeat for good reason, as the features of plans do.


def select_blocks(evidence: Evidence, chances: Numbers) -> Flags:
    chances = chances * ~comments_on_an_article(evidence, chances)
    # Blocks that are set alike mostly stand or fall together.
    alike = (np.bincount(evidence.pattern, chances) / np.bincount(evidence.pattern))[evidence.pattern]
    chances = (chances + _PATTERN_SHARE * (alike - chances)) * ~evidence.furniture
    kept = best_expected_set(chances, evidence.length) & ~evidence.furniture
    kept &= ~_beside_the_text(evidence, kept) | (chances > _SURE_CHANCE)
    kinds = count_kinds(evidence)
    is_plain = kinds <= _PLAIN_PAGE_KINDS[-1]
    if is_plain:
        least_chance = np.interp(kinds, _PLAIN_PAGE_KINDS, _PLAIN_PAGE_LEAST_CHANCES)
        kept = plain_page_content(evidence, kept) & (kept | (chances >= least_chance))
    for rule in (
        _ingredients,
        _whole_lists,
        _prices_with_names,
        post_details,
        _infoboxes,
        _enclosed_data,
        _formulas,
        _headings_above,
        _page_heading,
    ):
        kept |= rule(evidence, kept) & ~evidence.furniture
    return kept if is_plain else kept & ~_second_copies(evidence, kept)


def best_expected_set(chances: Numbers, lengths: Numbers) -> Flags:
    """The likeliest blocks, about as many as give the best expected F1. Never none."""
    order = np.argsort(-chances)
    expected = np.cumsum((chances * lengths)[order])
    scores = expected / (np.cumsum(lengths[order]) + expected[-1])
    least = scores.max() * np.interp(2 * scores.max(), _EXPECTED_F1, _STRICTNESS)
    likeliest: Flags = chances >= min(least, chances.item(order[0]))
    return likeliest


def _beside_the_text(evidence: Evidence, kept: Flags) -> Flags:
    """What is named as side matter, or lies outside a `main` that holds the title and most of the text."""
    blocks, document = evidence.blocks, evidence.blocks.document
    held = blocks.element_sum(kept * evidence.length)
    is_major, has_title = held > held[0] / 2, document.holding(document.tagged("h1"))
    minor = (held > 0) & ~is_major & ~has_title & (blocks.last - blocks.first > 1)
    beside = document.within(document.named(SIDE_BOX_NAME.search, minor))
    if (main := document.is_main & is_major & has_title).any():
        beside |= ~document.within(main)
    return beside[blocks.holder]


def _second_copies(evidence: Evidence, kept: Flags) -> Flags:
    """Paragraphs and headings that a template prints again, for a carousel, a phone layout or a signature."""
    blocks = evidence.blocks
    copies: Flags = (
        kept & (evidence.copies > 1) & (evidence.length > _MIN_COPY_LENGTH) & (blocks.form == BlockForm.PROSE)
    )
    seen = set()
    for block in blocks.document.each(copies):
        text = "".join(blocks.pieces[blocks.start[block] : blocks.end[block]]).strip()
        copies[block] = text in seen
        seen.add(text)
    for block in blocks.document.each(kept & evidence.is_repeat & (blocks.form == BlockForm.HEADING)):
        is_echo = kept[block - 1] and blocks.form[block - 1] == BlockForm.HEADING
        copies[block] = is_echo and blocks.openings[block] == blocks.openings[block - 1]
    return copies


def _ingredients(evidence: Evidence, kept: Flags) -> Flags:
    """Those that a recipe's data names. Shop links make them look like adverts."""
    blocks = evidence.blocks
    named = (item for entity in evidence.metadata.entities for item in listed(entity.get("recipeIngredient")))
    wanted = {letters_of(text_of(item)) for item in named} - {""}
    return np.array([letters_of(text) in wanted for text in blocks.openings], bool) if wanted else kept


def _whole_lists(evidence: Evidence, kept: Flags) -> Flags:
    blocks, document = evidence.blocks, evidence.blocks.document
    items = document.subtree_sum(document.tagged("li", "dt", "dd"))
    is_simple = document.tagged(*LIST_TAGS) & (blocks.last - blocks.first <= 2 * items)
    is_kept = blocks.element_sum(kept * evidence.length) > evidence.held_length / 3
    return document.within(is_simple & is_kept)[blocks.holder]


def _prices_with_names(evidence: Evidence, kept: Flags) -> Flags:
    """In a plan's or a product's card, the price and the name stay together."""
    blocks, document, glyphs = evidence.blocks, evidence.blocks.document, evidence.hashed.glyphs
    is_price: Flags = (
        (glyphs[:, Glyph.DIGIT] > 0) & (evidence.length < _MAX_LABEL_LENGTH) & ~evidence.furniture
    )
    is_price &= (blocks.element_sum(kept) > 0)[evidence.card]  # Not those of other products.
    for block in document.each(is_price & (glyphs[:, Glyph.CURRENCY] == 0)):
        is_price[block] = bool(CURRENCY.search(blocks.openings[block]))
    if not is_price.any():
        return is_price
    is_small = (blocks.last - blocks.first <= _MAX_CARD_BLOCKS) & (evidence.held_length <= _MAX_CARD_LENGTH)

    def cards(of: Flags, holding: Flags) -> Indices:
        found: Indices = document.nearest(is_small & (blocks.element_sum(holding) > 0))[blocks.holder]
        return found * of

    prices = (cards(is_price, kept & ~is_price) > 0) | (is_price & kept)
    is_heading = (blocks.form == BlockForm.HEADING) & ~is_price
    titled = cards(prices, is_heading)
    found: Flags = prices | (is_heading & document.within(document.flags(titled[titled > 0]))[blocks.holder])
    untitled = cards(prices, ~is_price)
    untitled *= blocks.element_sum(is_heading)[untitled] == 0
    found[blocks.first[untitled[untitled > 0]]] = True
    # A product's own price is the first after its name.
    for title in np.flatnonzero(kept & document.tagged("h1")[blocks.container])[:1]:
        found[title + np.flatnonzero(is_price[title : title + _MAX_CARD_BLOCKS // 2])[:1]] = True
    return found


def _infoboxes(evidence: Evidence, kept: Flags) -> Flags:
    """Tables of facts that stand in the body of the text. Their many links make them look like menus."""
    blocks, document = evidence.blocks, evidence.blocks.document
    tables = document.tagged("table")
    boxes = tables & (document.subtree_sum(document.tagged("th")) >= 3) if tables.any() else tables
    boxes |= document.classed(
        INFOBOX_NAME.search, document.tagged("table", "aside", "div") & (blocks.last > blocks.first)
    )
    if not boxes.any():
        return np.zeros(len(blocks), bool)
    mass = kept * evidence.length
    held = blocks.element_sum(mass)
    body = document.elements[(held > held[0] / 2) & (blocks.last - blocks.first > 1)].max(initial=0)
    opens_body = document.within(document.elements == body) & (
        np.append(0, mass.cumsum())[blocks.first] < held[0] / 4
    )
    return document.within(boxes & opens_body)[blocks.holder]


def _enclosed_data(evidence: Evidence, kept: Flags) -> Flags:
    """Tables and listings that directly follow kept text in the same group."""
    blocks = evidence.blocks
    follows = np.append(False, kept[:-1]) & (blocks.first[evidence.surroundings[0]] < np.arange(len(blocks)))
    data: Flags = follows & (blocks.form >= BlockForm.TABLE) & (blocks.link_size < blocks.size / 2)
    return data


def _formulas(evidence: Evidence, kept: Flags) -> Flags:
    """Those that follow kept text, with their numbers. They have no words to be judged by."""
    blocks, document = evidence.blocks, evidence.blocks.document
    formulas = document.within(document.tagged("math"))[blocks.holder]
    for block, text in enumerate(blocks.openings):
        if text.startswith(_TEX_OPENINGS) and text.endswith(_TEX_ENDINGS):
            formulas[block] = True
    if not formulas.any():
        return formulas
    formulas |= np.append(False, formulas[:-1]) & (blocks.size <= _MAX_FORMULA_NUMBER) & ~kept
    found: Flags = formulas & kept[np.maximum.accumulate(np.arange(len(blocks)) * ~formulas)]
    return found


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
