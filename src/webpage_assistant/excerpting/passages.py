"""Splits a page into passages: the pieces between which it may be cut."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# A longer table, list or listing is split, into pieces small enough to rank well.
_LONGEST_WHOLE_BLOCK = 4000
_PIECE_LENGTH = 1200
# Shorter paragraphs are ranked with their neighbours, so a price stays with its plan.
_SMALL_PASSAGE = 250

_PASSAGE_FENCE = re.compile(r"[ >]*(`{3,}(?=[^`]*$)|~{3,})")
_PASSAGE_HEADING = re.compile(r"(#{1,6}) +(.*)")
_PASSAGE_TABLE_HEAD = re.compile(r"\|.*\n\|[ :|]*+-[ :|-]*+\n")
_PASSAGE_BREAKS = tuple(
    re.compile(f"(?s:.*){mark}") for mark in (r"\n\n", r"\n", r"(?:[.!?।؟] |[。！？])", r"[\s,]")
)


@dataclass(frozen=True, slots=True)
class Heading:
    start: int
    level: int
    text: str


@dataclass(frozen=True, slots=True)
class Passage:
    """A span of the page. Together the passages are the whole page, blank lines included."""

    start: int
    end: int
    # The headings that it stands under, outermost first. It may start with the last of them.
    headings: tuple[Heading, ...]
    # For a piece of a table or a code block: what it needs around it when it is shown alone.
    before: str = ""
    after: str = ""

    @property
    def length(self) -> int:
        return len(self.before) + self.end - self.start + len(self.after)


def split_passages(text: str, *, is_markup: bool, room: int) -> list[Passage]:
    """No passage is longer than `room` characters."""
    passages: list[Passage] = []
    headings: tuple[Heading, ...] = ()
    only_headings = False
    for start, end in _paragraph_spans(text) if is_markup else [(0, len(text))]:
        heading = _PASSAGE_HEADING.match(text, start, end) if is_markup else None
        if heading:
            level = len(heading[1])
            outer = (outer for outer in headings if outer.level < level)
            headings = (*outer, Heading(start, level, heading[2][:200].strip()))
        pieces = list(_pieces(text, start, end, room, headings, is_markup))
        if passages:
            last = passages[-1]
            joined = Passage(last.start, pieces[0].end, headings, last.before, pieces[0].after)
            is_small = not heading and last.length < _SMALL_PASSAGE and joined.length <= room // 3
            if is_small or (only_headings and joined.length <= room):
                passages.pop()
                pieces[0] = joined
        passages += pieces
        only_headings = heading is not None and not text[heading.end() : end].strip()
    return passages


def _paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    start = position = 0
    open_fence = ""
    after_blank = False
    for line in text.split("\n"):
        is_blank = not line.strip()
        if (
            not open_fence
            and position > start
            and not is_blank
            and (after_blank or _PASSAGE_HEADING.match(line))
        ):
            yield start, position
            start = position
        if fence := _PASSAGE_FENCE.match(line):
            if not open_fence:
                open_fence = fence[1]
            elif fence[1].startswith(open_fence) and not line[fence.end() :].strip():
                open_fence = ""
        after_blank = is_blank
        position += len(line) + 1
    if start < len(text):
        yield start, len(text)


def _pieces(
    text: str, start: int, end: int, room: int, headings: tuple[Heading, ...], is_markup: bool
) -> Iterator[Passage]:
    is_one_line = text.find("\n", start, end - 2) < 0
    if end - start <= min(room * 0.9, room if is_one_line else _LONGEST_WHOLE_BLOCK):
        yield Passage(start, end, headings)
        return
    before, after = _frame(text, start, end, room) if is_markup else ("", "")
    step = min(room // 2, max(_PIECE_LENGTH, 3 * len(before)))
    position = start
    while position < end:
        cut = end if end - position <= step + len(after) + 2 else _last_break(text, position, position + step)
        yield Passage(position, cut, headings, before if position > start else "", after if cut < end else "")
        position = cut


def _frame(text: str, start: int, end: int, room: int) -> tuple[str, str]:
    if head := _PASSAGE_TABLE_HEAD.match(text, start, min(end, start + room * 2 // 5)):
        return head[0], ""
    first_line = text[start : min(end, start + room // 5)].partition("\n")[0]
    fence = _PASSAGE_FENCE.match(first_line)
    return (f"{first_line}\n", f"\n{fence[0]}") if fence else ("", "")


def _last_break(text: str, start: int, end: int) -> int:
    for pattern in _PASSAGE_BREAKS:
        if found := pattern.match(text, start + (end - start) // 8, end):
            return found.end()
    return end
