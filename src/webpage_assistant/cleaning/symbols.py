"""Words for what a page says without text: icons in table cells, emoji images and formulas."""

import numpy as np

from webpage_assistant.cleaning.characters import plain_line
from webpage_assistant.cleaning.document import Document, Flags, Indices, range_sums
from webpage_assistant.cleaning.vocabulary import (
    CELL_ROLES,
    CELL_TAGS,
    CROSS_ICON_NAME,
    TEXT_IMAGE_CLASS,
    TICK_ICON_NAME,
    VERDICT_LABEL,
)

_MAX_ICON_LABEL = 60
_MAX_ICON_PARTS = 12
_MAX_FORMULA = 2000


def spell_out_symbols(document: Document, unseen: Flags, sizes: Indices) -> dict[int, str]:
    """New pieces, by event."""
    words: dict[int, str] = {}
    in_view = ~unseen[document.parent]
    size = range_sums(sizes, document.opens, document.closes)
    for image in document.each(document.tagged("img") & ~unseen):
        if TEXT_IMAGE_CLASS.search(document.classes(image)[:200]):
            words[int(document.opens[image])] = plain_line(document.attributes[image].get("alt", ""), 200)

    # Outside tables, only an image that gives a verdict is worth words.
    for image in document.each(document.with_role(("img",)) & in_view & (size == 0)):
        label = plain_line(document.attributes[image].get("aria-label", ""), _MAX_ICON_LABEL)
        if VERDICT_LABEL.search(label) and (document.tag(image) == "svg" or not unseen[image]):
            words[int(document.opens[image])] = f" {label} "

    cells = document.tagged(*CELL_TAGS) | document.with_role(CELL_ROLES)
    for cell in document.each(cells & ~unseen & (size <= 1) & (document.closes > document.opens + 1)):
        is_icon = size[cell] == 0 or not document.opening_text(cell).isalnum()
        if is_icon and (label := _cell_icon_label(document, cell)):
            start = int(document.opens[cell])
            words |= dict.fromkeys(range(start, min(document.closes[cell], start + 2 * _MAX_ICON_PARTS)), "")
            words[start] = label

    # In a list of features, a cross reverses the meaning of the words after it.
    items = np.flatnonzero(document.tagged("li")[:-1] & (size[:-1] > 0) & (sizes[document.opens[:-1]] == 0))
    icons = document.flags(items + 1) & in_view & (size == 0) & document.tagged("svg", "i", "span", "img")
    for icon in document.each(icons):
        label = plain_line(document.attributes[icon].get("aria-label", ""), _MAX_ICON_LABEL)
        if label or CROSS_ICON_NAME.search(document.name(icon)):
            words[int(document.opens[icon])] = f"{label}: " if label else "✗ "

    formulas = document.tagged("math")
    if formulas.any():
        words |= _formula_sources(document, formulas, unseen)
    return words


def _cell_icon_label(document: Document, cell: int) -> str:
    parts = range(cell + 1, min(document.after[cell], cell + _MAX_ICON_PARTS))
    for part in parts:
        attributes, tag, name = document.attributes[part], document.tag(part), document.name(part)
        if tag in ("input", "button", "select"):
            return "✓" if "checked" in attributes else ""
        label = attributes.get("aria-label") or attributes.get("alt") or attributes.get("title")
        if not label and (tag == "title" or "sr-only" in name or "visually" in name):
            label = document.opening_text(part)
        if label:
            return plain_line(label, _MAX_ICON_LABEL)
    names = " ".join(map(document.name, parts))
    return "✓" if TICK_ICON_NAME.search(names) else "✗" if CROSS_ICON_NAME.search(names) else ""


def _formula_sources(document: Document, formulas: Flags, unseen: Flags) -> dict[int, str]:
    """TeX in place of MathML, whose bare text would turn x squared into x2."""
    words: dict[int, str] = {}
    formulas = formulas & ~document.within(formulas)[document.parent]
    around = document.nearest(formulas)
    sources = {
        int(around[at]): document.opening_text(at, _MAX_FORMULA)
        for at in document.each(document.tagged("annotation"))
    }
    for formula in document.each(formulas):
        source = document.attributes[formula].get("alttext") or sources.get(formula)
        # Renderers hide the MathML in a wrapper, beside a picture of it.
        wrapper = document.parent[formula]
        if (
            source
            and not unseen[document.parent[wrapper]]
            and (not unseen[wrapper] or "math" in document.name(wrapper))
        ):
            start = int(document.opens[formula])
            words |= dict.fromkeys(range(start, document.closes[formula]), "")
            words[start] = f"${plain_line(source, _MAX_FORMULA)}$"
    return words
