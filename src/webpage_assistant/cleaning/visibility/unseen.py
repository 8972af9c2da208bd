"""Which elements a reader on a desktop can see or open. No score overrules this."""

import re

from webpage_assistant.cleaning.parsing.document import Document, Flags, range_sums
from webpage_assistant.cleaning.parsing.markup_names import (
    BREAKPOINT_HIDING_CLASSES,
    CELL_TAGS,
    DECORATION_CLASSES,
    DESKTOP_HIDING_CLASSES,
    DESKTOP_SHOWING_CLASS,
    HEADING_TAGS,
    HIDING_CLASSES,
    OPENABLE_NAME,
    SCREEN_READER_CLASSES,
    STATE_MESSAGE_CLASS,
    UNHIDEABLE_TAGS,
    UNSHOWN_TAGS,
)
from webpage_assistant.cleaning.visibility.styles import Styling

_REACT_PART_ID = re.compile(r"(?:[\w-]*:)?S:[0-9a-f]+")
_ANIMATION_ATTRIBUTES = ("data-w-id", "data-aos", "data-framer-appear-id", "data-animate")
_MAX_TOGGLE_CHARACTERS = 200
_MIN_WRAPPED_ELEMENTS = 50
_MIN_BODY_ELEMENTS = 10
_BODY_SHARE = 0.75
_OUT_OF_FLOW = re.compile(r"position: ?(?:absolute|fixed)")


def find_hidden(document: Document, styling: Styling) -> Flags:
    """The elements whose own text is invisible. `noscript` is not judged."""
    hideable = ~document.tagged(*UNHIDEABLE_TAGS)
    unshown = document.within(_unshown(document))
    hideable &= ~_page_wrappers(document, unshown)
    closed = _undisplayed(document, styling) & hideable
    closed[_openable(document, closed & (document.text_sizes > 0))] = False
    closed |= _decorations(document) & hideable
    switched_on = {effect: styling.switched_on(effect) for effect in ("invisible", "sizeless")}
    waiting = _waiting_bodies(
        document, switched_on["invisible"] & ~styling.inline("undisplayed"), unshown, closed
    )
    hideable &= ~waiting
    hidden = unshown | document.within(closed & ~waiting)
    # Unlike the others, a descendant can switch these two off again.
    for effect, on in switched_on.items():
        on &= hideable
        if (on & ~hidden & (document.text_sizes > 0)).any():
            on[_openable(document, on)] = False
            off = styling.switched_off(effect) | (document.tagged("font") & (effect == "sizeless"))
            hidden |= on[document.nearest(on | off)]
    return hidden


def _waiting_bodies(document: Document, invisible: Flags, unshown: Flags, closed: Flags) -> Flags:
    """An invisible body keeps its room. No page would leave so large a hole, so a script will show it."""
    waiting = invisible & ~unshown
    waiting &= document.after - document.elements > _MIN_BODY_ELEMENTS
    if not waiting.any():
        return waiting
    waiting &= ~document.with_style(_OUT_OF_FLOW, waiting) & document.tagged("script").any()
    beside = document.within((closed & ~waiting) | document.tagged("nav", "header", "footer", "a")) | unshown
    size = range_sums(document.piece_sizes * ~beside[document.owner], document.opens, document.closes)
    bodies: Flags = waiting & (size > _BODY_SHARE * size[0])
    return bodies


def find_blank_cells(document: Document, styling: Styling, unseen: Flags) -> Flags:
    """The unseen cells that still take up their column."""
    cells: Flags = document.tagged(*CELL_TAGS) & unseen & ~unseen[document.parent]
    if cells.any():
        is_blank = document.with_class({*SCREEN_READER_CLASSES, "invisible"})
        for effect in ("invisible", "concealed", "sizeless"):
            is_blank |= styling.switched_on(effect)
        cells &= is_blank
    return cells


def _unshown(document: Document) -> Flags:
    unshown = document.tagged(*UNSHOWN_TAGS)
    for element in document.each(document.tagged("template")):
        unshown[element] = "shadowrootmode" not in document.attributes[element]
    for element in document.each(document.tagged("dialog")):
        unshown[element] = "open" not in document.attributes[element]
    for element in document.each(document.tagged("textarea")):  # One that cannot be edited shows a file.
        is_file = "readonly" in document.attributes[element] and "\n" in document.opening_text(element)
        unshown[element] = not is_file
    return unshown


def _page_wrappers(document: Document, unshown: Flags) -> Flags:
    """Elements around a whole built page, title and all. Sites hide them until their scripts have run."""
    size = range_sums(document.piece_sizes * ~unshown[document.owner], document.opens, document.closes)
    furniture = document.within(document.tagged("nav", "header", "footer", "a")) & ~unshown
    size = size - range_sums(
        document.piece_sizes * furniture[document.owner], document.opens, document.closes
    )
    parts = document.after - document.elements
    is_titled = document.holding(document.tagged("h1", "main")) & (parts > _MIN_WRAPPED_ELEMENTS)
    wrappers: Flags = (size > size[0] / 2) & (is_titled | (parts > 10 * _MIN_WRAPPED_ELEMENTS))
    return wrappers


def _undisplayed(document: Document, styling: Styling) -> Flags:
    concealed = styling.switched_on("concealed")
    for element in document.each(concealed):
        concealed[element] = not any(name in document.attributes[element] for name in _ANIMATION_ATTRIBUTES)
    attributed = [element for element, value in document.values_of("hidden") if value != "until-found"]
    ruled = document.with_class(HIDING_CLASSES) | styling.switched_on("undisplayed")
    ruled &= ~document.classed(DESKTOP_SHOWING_CLASS.search, ruled)
    ruled |= document.flags(attributed) | document.with_class(DESKTOP_HIDING_CLASSES)
    for classes, showing_again in BREAKPOINT_HIDING_CLASSES.items():
        narrow = document.with_class(classes)
        ruled |= narrow & ~document.classed(showing_again.search, narrow)
    return (ruled & ~styling.inline("undisplayed", False)) | styling.inline("undisplayed") | concealed


def _decorations(document: Document) -> Flags:
    """Hints for screen readers, and signs that are there only to be clicked."""
    spoken = document.with_class(SCREEN_READER_CLASSES)
    spoken &= ~document.classed(DESKTOP_SHOWING_CLASS.search, spoken)
    permalinks: Flags = document.tagged("a") & (document.text_sizes == 1)
    for link in document.each(permalinks):
        permalinks[link] = (
            "#" in document.attributes[link].get("href", "") and document.opening_text(link) in "#¶§🔗"
        )
    return document.with_class(DECORATION_CLASSES) | spoken | permalinks


def _openable(document: Document, closed: Flags) -> list[int]:
    """The closed elements that a click opens, or that a streaming framework moves into place."""
    if not closed.any():
        return []
    controls = document.values_of("aria-controls")
    controlled = {name for _, names in controls for name in names[:400].split()}
    toggles = document.flags([element for element, _ in document.values_of("aria-expanded")])
    buttons, headings = (
        document.tagged("button") | document.with_role(("button",)),
        document.tagged(*HEADING_TAGS),
    )
    toggles |= buttons & (document.holding(headings) | document.within(headings))
    toggles = document.holding(toggles) & (document.text_sizes <= _MAX_TOGGLE_CHARACTERS)
    follows_toggle = document.flags(document.next_sibling[toggles & ~document.tagged("header", "nav")])
    marko_parts = {f"af{name[4:]}" for _, name in document.ids if name[:4] == "afph"}
    found = []
    for element in document.each(closed):
        attributes = document.attributes[element]
        identifier = attributes.get("id", "")[:200]
        if (
            identifier in controlled
            or follows_toggle[element]
            or attributes.get("role") == "tabpanel"
            or (attributes.get("role") == "region" and "aria-labelledby" in attributes)
            or _REACT_PART_ID.fullmatch(identifier)
            or identifier in marko_parts
            or _is_named_as_panel(document, element)
        ):
            found.append(element)
    return found


def _is_named_as_panel(document: Document, element: int) -> bool:
    name, parent = document.name(element), int(document.parent[element])
    is_panel = "answer" in name or bool(OPENABLE_NAME.search(name))
    if not is_panel and document.tag(element) not in ("span", "p") and document.tag(parent) != "body":
        is_panel = "answers" in document.name(parent) or bool(OPENABLE_NAME.search(document.name(parent)))
    return is_panel and not STATE_MESSAGE_CLASS.search(document.classes(element))
