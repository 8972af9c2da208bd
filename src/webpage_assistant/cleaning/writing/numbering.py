"""The labels that a browser puts before the items of ordered lists."""

import numpy as np

from webpage_assistant.cleaning.parsing.document import Document, Flags

_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def label_items(document: Document, unseen: Flags) -> dict[int, str]:
    """By item: `3.`, or `(c)` or `(iii)` where the list asks for that, since its text may refer to them."""
    items = document.tagged("li") & document.tagged("ol")[document.parent] & ~unseen
    lengths = np.bincount(document.parent[items])
    labels: dict[int, str] = {}
    upcoming: dict[int, str] = {}
    for item in document.each(items):
        parent = int(document.parent[item])
        of_list = document.attributes[parent]
        counts_down = "reversed" in of_list
        stated = (document.attributes[item].get("value") or upcoming.get(parent) or of_list.get("start", ""))[
            :8
        ]
        number = int(stated) if stated.isdecimal() else int(lengths[parent]) if counts_down else 1
        upcoming[parent] = str(max(number - 1, 0) if counts_down else number + 1)
        labels[item] = _item_label(number, of_list.get("type", ""))
    return labels


def _item_label(number: int, style: str) -> str:
    if style in ("a", "A") and 0 < number <= 26:
        label = chr(ord("a") + number - 1)
    elif style in ("i", "I") and 0 < number < 40:
        label = "x" * (number // 10) + _ROMAN_ONES[number % 10]
    else:
        return f"{number}."
    return f"({label.upper() if style.isupper() else label})"
