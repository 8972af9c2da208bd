"""Which elements only work a form, and so are no part of the main text."""

from webpage_assistant.cleaning.parsing.document import Document, Flags
from webpage_assistant.cleaning.parsing.markup_names import FIELD_TAGS, HEADING_TAGS, OPENABLE_NAME
from webpage_assistant.text.currencies import PRICE

_MAX_FIELD_LABEL = 60


def find_controls(document: Document) -> Flags:
    """Drop-down lists; and buttons and labels that title no panel, state no fact and are in no sentence."""
    headings = document.tagged(*HEADING_TAGS, "dt", "th")
    controls = document.tagged("button") & (document.text_sizes > 0)
    controls &= ~document.within(headings) & ~document.holding(headings | document.tagged("p"))
    for element in document.each(controls):
        attributes, text = document.attributes[element], document.opening_text(element)
        titles_panel = attributes.get("role") == "tab" or (
            ("aria-expanded" in attributes or "aria-controls" in attributes)
            and "aria-haspopup" not in attributes
        )
        controls[element] = not (
            titles_panel
            or OPENABLE_NAME.search(document.name(element))
            or text.endswith(("?", "？"))
            or PRICE.fullmatch(text)
            or _stands_in_sentence(document, element)
        )
    fields = document.holding(document.tagged(*FIELD_TAGS))
    labels = document.tagged("label") & fields[document.parent]
    labels &= ~_checklist_items(document, labels)[document.parent]
    for element in document.each(labels):
        text = document.opening_text(element)
        is_fact = len(text) > _MAX_FIELD_LABEL or text.endswith("?") or any(map(str.isnumeric, text))
        controls[element] = not is_fact and not OPENABLE_NAME.search(document.name(element))
    return controls | document.tagged("select", "option")


def _stands_in_sentence(document: Document, element: int) -> bool:
    follows_word = document.pieces[document.opens[element] - 1][-40:].rstrip(" \t\n\xa0:,")[-1:].isalpha()
    return follows_word and bool(document.piece_sizes[document.closes[element]])


def _checklist_items(document: Document, labels: Flags) -> Flags:
    """What holds a box to tick, in a list that belongs to no form, as in a recipe."""
    if not labels.any():
        return labels
    in_list = document.within(document.tagged("li")) & ~document.within(document.tagged("form", "aside"))
    fields = document.each(document.tagged("input") & in_list)
    boxes = [field for field in fields if document.attributes[field].get("type") == "checkbox"]
    return document.holding(document.flags(boxes)) & in_list
