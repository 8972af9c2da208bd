"""Site furniture that a page marks as such, and that goes whatever the scorer says."""

from webpage_assistant.cleaning.blocks import Blocks
from webpage_assistant.cleaning.document import Flags
from webpage_assistant.cleaning.vocabulary import (
    ADVERT_NAME,
    CONSENT_NAME,
    CONSENT_WORDS,
    FURNITURE_NAME,
    FURNITURE_ROLES,
)

_MAX_ADVERT_CHARACTERS = 500


def find_furniture(blocks: Blocks) -> Flags:
    """By block: navigation, the page's footer, dialogs, consent banners and adverts."""
    document = blocks.document
    size = blocks.element_sum(blocks.size)
    main = document.tagged("main") | document.with_role(("main",))
    sectioned = document.within(document.tagged("article", "blockquote", "figure", "li", "td"))
    marked = document.tagged("nav", "dialog", "search") | document.with_role(FURNITURE_ROLES)
    marked |= (document.tagged("footer") | document.named(FURNITURE_NAME.search)) & ~sectioned
    marked |= document.named(ADVERT_NAME.search) & (size <= _MAX_ADVERT_CHARACTERS)
    # An unclosed or misnamed wrapper can hold the page itself.
    titles = document.tagged("h1") & (size > 0) & ~document.within(document.tagged("a"))
    prose = blocks.element_sum(blocks.size - blocks.link_size)
    is_wrapper = document.holding(main | titles | document.tagged("article")) & (prose > prose[0] / 2)
    furniture = marked & ~is_wrapper & ~document.tagged("html", "body")
    return document.within(furniture | (find_consent_banners(blocks) & ~is_wrapper))[blocks.holder]


def find_consent_banners(blocks: Blocks) -> Flags:
    """By element. The name alone could as well be that of a recipe, or of a chapter about cookies."""
    document = blocks.document
    banners = document.named(CONSENT_NAME.search) & (blocks.last > blocks.first)
    if not banners.any():
        return banners
    banners &= ~document.tagged("html", "body", "main", "article", "h1", "h2", "h3", "h4")
    in_content = document.within(document.tagged("main", "article"))
    has_buttons = document.holding(document.tagged("button", "input"))
    for element in document.each(banners):
        openings = blocks.openings[
            blocks.first[element] : min(blocks.last[element], blocks.first[element] + 8)
        ]
        is_section = in_content[element] or document.tag(element) == "section"
        banners[element] = bool(CONSENT_WORDS.search(" ".join(openings))) and (
            has_buttons[element] or not is_section
        )
    return banners
