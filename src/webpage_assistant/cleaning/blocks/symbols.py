"""Words for what a page says without text: icons, check boxes, decimal points, dates and marks."""

import re

import numpy as np

from webpage_assistant.cleaning.blocks.formulas import spell_out_formulas
from webpage_assistant.cleaning.blocks.structures import table_parts
from webpage_assistant.cleaning.parsing.document import Document, Flags, Indices, range_sums
from webpage_assistant.cleaning.parsing.markup_names import (
    ACCEPTED_CLASS,
    CENTS_CLASS,
    CROSS_ICON_NAME,
    ICON_FILE,
    RELATIVE_TIME,
    TEXT_IMAGE_CLASS,
    TICK_ICON_NAME,
    TIME_TAGS,
    VERDICT_LABEL,
)
from webpage_assistant.text.characters import plain_line

_MAX_ICON_LABEL = 60
_MAX_ICON_PARTS = 12
_MIN_ANSWER_CHARACTERS = 30
_MASKED_ADDRESS = re.compile(r"(?:[0-9a-fA-F]{2}){2,400}")
_ISO_DAY = re.compile(r"(\d{4})-\d\d-\d\d")


def spell_out_symbols(document: Document, unseen: Flags, sizes: Indices) -> dict[int, str]:
    """New pieces, by event."""
    size = range_sums(sizes, document.opens, document.closes)
    return {
        **_image_words(document, unseen, size),
        **_cell_icons(document, unseen, size),
        **_list_icons(document, unseen, size, sizes),
        **_task_boxes(document, unseen),
        **_decimal_points(document, size),
        **_unmasked_addresses(document, unseen),
        **_full_dates(document, unseen),
        **spell_out_formulas(document, unseen),
    }


def _image_words(document: Document, unseen: Flags, size: Indices) -> dict[int, str]:
    """Outside tables, only an image that stands for text or gives a verdict is worth words."""
    words = {}
    for image in document.each(document.tagged("img") & ~unseen):
        if TEXT_IMAGE_CLASS.search(document.classes(image)[:200]):
            words[int(document.opens[image])] = plain_line(document.attributes[image].get("alt", ""), 200)
    for image in document.each(document.with_role(("img",)) & ~unseen[document.parent] & (size == 0)):
        label = plain_line(document.attributes[image].get("aria-label", ""), _MAX_ICON_LABEL)
        if VERDICT_LABEL.search(label) and (document.tag(image) == "svg" or not unseen[image]):
            words[int(document.opens[image])] = f" {label} "
    return words


def _cell_icons(document: Document, unseen: Flags, size: Indices) -> dict[int, str]:
    words: dict[int, str] = {}
    cells = table_parts(document).cells
    for cell in document.each(cells & ~unseen & (size <= 1) & (document.closes > document.opens + 1)):
        is_icon = size[cell] == 0 or not document.opening_text(cell).isalnum()
        if is_icon and (label := _cell_icon_label(document, cell)):
            start = int(document.opens[cell])
            words |= dict.fromkeys(range(start, min(document.closes[cell], start + 2 * _MAX_ICON_PARTS)), "")
            words[start] = label
    return words


def _list_icons(document: Document, unseen: Flags, size: Indices, sizes: Indices) -> dict[int, str]:
    """In a list of features, a cross reverses the meaning of the words after it."""
    words = {}
    items = np.flatnonzero(document.tagged("li")[:-1] & (size[:-1] > 0) & (sizes[document.opens[:-1]] == 0))
    icons = document.flags(items + 1) & document.tagged("svg", "i", "span", "img")
    for icon in document.each(icons & ~unseen[document.parent] & (size == 0)):
        label = plain_line(document.attributes[icon].get("aria-label", ""), _MAX_ICON_LABEL)
        if label or CROSS_ICON_NAME.search(" ".join(map(document.name, _icon_parts(document, icon)))):
            words[int(document.opens[icon])] = f"{label}: " if label else "✗ "
    return words


def _task_boxes(document: Document, unseen: Flags) -> dict[int, str]:
    """A box that nobody can tick shows whether a task is done."""
    words = {}
    in_text = (document.tagged("li", "p", "label") & ~unseen)[document.parent]
    for box in document.each(document.tagged("input") & in_text):
        attributes = document.attributes[box]
        if attributes.get("type") == "checkbox" and "disabled" in attributes:
            words[int(document.opens[box])] = "[x] " if "checked" in attributes else "[ ] "
    return words


def _decimal_points(document: Document, size: Indices) -> dict[int, str]:
    """Shops set cents apart by style alone."""
    words = {}
    pairs = (size == 2) & document.tagged("span", "small")
    for cents in document.each(document.classed(CENTS_CLASS.search, pairs)):
        start = int(document.opens[cents])
        before = "".join(document.pieces[max(start - 2, 0) : start])
        if before[-1:].isdigit() and document.pieces[start].isdigit():
            words[start] = f".{document.pieces[start]}"
    return words


def _unmasked_addresses(document: Document, unseen: Flags) -> dict[int, str]:
    """Cloudflare masks all that looks like an email address, `npm i a@1.0` too, until a script runs."""
    words = {}
    for element, masked in document.values_of("data-cfemail"):
        if not unseen[element] and _MASKED_ADDRESS.fullmatch(masked):
            key, *rest = bytes.fromhex(masked)
            address = bytes(byte ^ key for byte in rest).decode(errors="replace")
            words[int(document.opens[element])] = plain_line(address, len(address))
    return words


def _full_dates(document: Document, unseen: Flags) -> dict[int, str]:
    """The day behind "3 weeks ago", or behind a blank that a script fills in."""
    words = {}
    for element in document.each(document.tagged(*TIME_TAGS) & ~unseen):
        day = _ISO_DAY.match(document.attributes[element].get("datetime", ""))
        text = document.opening_text(element)
        if day and day[1] not in text and (not text or RELATIVE_TIME.search(text.lower())):
            last = int(document.closes[element]) - 1
            if not unseen[document.owner[last]]:
                words[last] = f"{document.pieces[last]} ({day[0]})" if text else f" {day[0]} "
    return words


def find_accepted_answers(document: Document, unseen: Flags) -> Flags:
    posts = document.tagged("div", "article", "li", "section") & ~unseen
    posts &= document.text_sizes > _MIN_ANSWER_CHARACTERS
    stated = [at for at, name in document.values_of("itemprop") if "acceptedAnswer" in name]
    # With several, it is a list of frequent questions, each with its only answer.
    marked = (document.flags(stated if len(stated) == 1 else []) & posts) | document.classed(
        _is_accepted, posts
    )
    outermost: Flags = marked & ~document.within(marked)[document.parent]
    return outermost


def _is_accepted(name: str) -> bool:
    is_likely = "accepted" in name or "solution" in name or "best" in name or "chosen" in name
    return is_likely and "has-" not in name and bool(ACCEPTED_CLASS.search(name))


def _cell_icon_label(document: Document, cell: int) -> str:
    parts = _icon_parts(document, cell)[1:]
    for part in parts:
        attributes, tag, name = document.attributes[part], document.tag(part), document.name(part)
        if tag in ("input", "button", "select"):
            return "✓" if "checked" in attributes else ""
        label = attributes.get("aria-label") or attributes.get("alt") or attributes.get("title")
        if not label and (tag == "title" or "sr-only" in name or "visually" in name):
            label = document.opening_text(part)
        if label:
            return plain_line(label, _MAX_ICON_LABEL)
    names = " ".join(f"{document.name(part)} {_icon_file(document, part)}" for part in parts)
    return "✓" if TICK_ICON_NAME.search(names) else "✗" if CROSS_ICON_NAME.search(names) else ""


def _icon_parts(document: Document, icon: int) -> range:
    return range(icon, min(document.after[icon], icon + _MAX_ICON_PARTS))


def _icon_file(document: Document, part: int) -> str:
    """The name of a picture's file, if it is as plain as an icon's."""
    get = document.attributes[part].get
    file = ICON_FILE.search((get("src") or get("href") or get("xlink:href") or "")[-40:])
    return file[1] if file and document.tag(part) in ("img", "use") else ""
