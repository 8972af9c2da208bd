"""A page's text as it is shown, which may lack link addresses or have line numbers."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice

from webpage_assistant.excerpting.dividing.spans import Span
from webpage_assistant.text.fences import outside_fences

# What stands from a start to an end is replaced by a text.
_Edit = tuple[int, int, str]

# Escapes and code spans are matched so as to be passed over.
_LINK = re.compile(
    r"\\.|`++(?:[^`\n]*+`++)?|"
    r"\[(?P<label>(?:[^\[\]\n\\]++|\\.|\[[^\[\]\n]*+\])*+)\]"
    r"""\((?:https?:|\.{0,2}/|#)[^()\s]*+(?:\([^()\s]*+\)[^()\s]*+)?(?: "[^"\n]*+")?\)"""
)
_LINE = re.compile(r"^(?!\Z)", re.M)


class PageText:
    def __init__(self, markdown: str, edits: Iterable[_Edit] = ()) -> None:
        # Where each unchanged stretch starts, in the page and here.
        self._in_page, self._here = array("l", [0]), array("l", [0])
        pieces = []
        for start, end, replacement in edits:
            pieces.append(markdown[self._in_page[-1] : start] + replacement)
            self._here.append(self._here[-1] + len(pieces[-1]))
            self._in_page.append(end)
        self.text = "".join([*pieces, markdown[self._in_page[-1] :]]) if pieces else markdown

    def offset_here(self, offset: int) -> int:
        return min(_carried_over(offset, self._in_page, self._here), len(self.text))

    def span_here(self, span: Span) -> Span:
        return self.offset_here(span[0]), self.offset_here(span[1])

    def span_in_page(self, span: Span) -> Span:
        start, end = (_carried_over(offset, self._here, self._in_page) for offset in span)
        return start, end


def without_addresses(markdown: str) -> PageText:
    return PageText(markdown, _address_edits(markdown) if "](" in markdown else ())


def with_line_numbers(text: str, lines: Iterable[tuple[int, int]]) -> PageText:
    """`lines` holds (number, offset), in order."""
    return PageText(text, ((offset, offset, f"{number}: ") for number, offset in lines))


def line_starts(text: str, first: int, last: int) -> Iterator[tuple[int, int]]:
    """The number and offset of each of these lines that exists."""
    return enumerate((line.start() for line in islice(_LINE.finditer(text), first - 1, last)), first)


def _address_edits(markdown: str) -> Iterator[_Edit]:
    for start, end in outside_fences(markdown):
        for found in _LINK.finditer(markdown, start, end):
            if found["label"] is not None:
                yield found.start(), found.start("label"), ""
                yield found.end("label"), found.end(), ""


def _carried_over(offset: int, starts: "array[int]", counterparts: "array[int]") -> int:
    if offset <= 0:
        return 0
    stretch = bisect_right(starts, offset) - 1
    carried = counterparts[stretch] + offset - starts[stretch]
    return min(carried, counterparts[stretch + 1]) if stretch + 1 < len(starts) else carried
