"""Site furniture that a page marks as such, and that goes whatever the scorer says."""

import numpy as np

from webpage_assistant.cleaning.blocks.splitting import Blocks
from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.parsing.document import Document, Flags
from webpage_assistant.cleaning.parsing.markup_names import (
    ADVERT_NAMES,
    AGREEING_WORDS,
    CONSENT_NAME,
    CONSENT_WIDGET_NAME,
    CONSENT_WORDS,
    FURNITURE_NAMES,
    FURNITURE_ROLES,
    HEADING_TAGS,
)

_MAX_ADVERT_CHARACTERS = 500
_MAX_BANNER_CHARACTERS = 3000
_MAX_BUTTON_CHARACTERS = 40


def find_furniture(blocks: Blocks) -> Flags:
    """By block: navigation, the page's footer, dialogs and adverts."""
    document = blocks.document
    size, prose = blocks.element_sum(blocks.size), blocks.element_sum(blocks.size - blocks.link_size)
    main = document.is_main | document.tagged("article")
    marked = document.tagged("nav", "dialog", "search") | document.with_role(FURNITURE_ROLES)
    # A chapter's id may be "navigation", and each card or post may have a footer.
    nameable = (size > 0) & ~document.within(marked) & ~document.tagged("section", *HEADING_TAGS)
    in_content = document.within(main | document.tagged("blockquote", "figure", "li", "td"))
    is_single = np.bincount(document.kind)[document.kind] < 3
    is_frame = np.where(in_content, prose < size / 3, is_single | (prose < size / 3))
    marked |= ((document.with_name(FURNITURE_NAMES) & nameable) | document.tagged("footer")) & is_frame
    adverts = document.with_name(ADVERT_NAMES) & nameable & (size <= _MAX_ADVERT_CHARACTERS)
    if adverts.sum() < 3 or size[adverts].sum() < size[0] / 2:  # Otherwise they are what the page is for.
        marked |= adverts
    # An unclosed or misnamed wrapper can hold the page itself.
    titles = document.tagged("h1") & (prose > 0)
    is_wrapper = (document.holding(main | titles) & (prose > prose[0] / 2)) | document.tagged("html", "body")
    return document.within(marked & ~is_wrapper)[blocks.holder]


def find_consent_banners(blocks: Blocks) -> Flags:
    """By element. A name alone could as well be that of a recipe, or of a chapter about cookies."""
    document = blocks.document
    size = blocks.element_sum(blocks.size)
    is_main = document.tagged("main", "article", "body", "html")
    possible = (size > 0) & ~document.holding(is_main)
    has_title = document.holding(document.tagged("h1"))
    nameable = possible & ~document.tagged("a", "li", "span", *HEADING_TAGS)
    banners = document.named(CONSENT_NAME.search, nameable)
    if banners.any():
        banners &= ~_only_about_consent(blocks, banners, has_title)

    # An unnamed banner is the text closest to a button that agrees.
    around = document.nearest(size > _MAX_BUTTON_CHARACTERS)
    is_small = possible & ~has_title & (size < _MAX_BANNER_CHARACTERS)
    banners[around[agreeing_controls(document, document.tagged("button") & is_small[around])]] = True
    for element in document.each(banners):
        first = blocks.first[element]
        openings = blocks.openings[first : min(blocks.last[element], first + 8)]
        banners[element] = bool(CONSENT_WORDS.search(" ".join(openings)))
    return banners


def _only_about_consent(blocks: Blocks, named: Flags, has_title: Flags) -> Flags:
    """Those of the named elements that look like content, and neither are a widget nor ask to agree."""
    document, size = blocks.document, blocks.element_sum(blocks.size)
    in_content = document.within(document.tagged("main", "article")) | document.tagged("section") | has_title
    has_buttons = document.holding(document.tagged("button", "input"))
    content: Flags = named & (in_content | (size > size[0] / 2) | named_after_heading(blocks, named))
    content &= ~(has_buttons & ~in_content & (size < _MAX_BANNER_CHARACTERS))
    content &= ~document.named(CONSENT_WIDGET_NAME.search, content & (has_buttons | ~in_content))
    return content & ~document.holding(agreeing_controls(document, document.within(content)))


def agreeing_controls(document: Document, among: Flags) -> Flags:
    controls = document.tagged("button", "input", "a") & among
    for control in document.each(controls):
        text = document.opening_text(control) or document.attributes[control].get("value", "")
        controls[control] = bool(AGREEING_WORDS.search(text[:_MAX_BUTTON_CHARACTERS]))
    return controls


def named_after_heading(blocks: Blocks, among: Flags) -> Flags:
    """Sections whose id is made of their heading, and so says nothing of their role."""
    document = blocks.document
    sections: Flags = among & (blocks.last - blocks.first > 1)
    for element in document.each(sections):
        first, name = blocks.first[element], document.attributes[element].get("id", "")[:200]
        is_heading = blocks.form[first] == BlockForm.HEADING
        sections[element] = is_heading and _letters(name) == _letters(blocks.openings[first])
    return sections


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
