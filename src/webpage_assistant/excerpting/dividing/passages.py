"""Splits a page into passages: the pieces between which it may be cut."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from webpage_assistant.results import Layout
from webpage_assistant.text.fences import fence_of, outside_fences

# A longer table, list or listing is split, into pieces small enough to rank well.
_LONGEST_WHOLE_BLOCK = 4000
_PIECE_LENGTH = 1000
# Shorter paragraphs are ranked with their neighbours, so a price stays with its plan.
_SMALL_PASSAGE = 250
_LONGEST_HEADING = 200
_LONGEST_FACTS = 1500
_MOST_HEADER_ROWS = 10

HEADING = re.compile(r"(#{1,6}) +(.*)")
_PAGE_MARK = re.compile(r"\[Page \d{1,6}\]$", re.M)
# Ends just before the line that starts a paragraph.
_PARAGRAPH_BREAK = re.compile(r"\n(?:(?:[^\S\n]*+\n)++|(?=#{1,6} |\[Page \d{1,6}\]$))", re.M)
_FACT = "Author|Published|Updated|Product|Price|Availability|Rating|Paywall|Next page|Incomplete"
_TITLE_AND_FACTS = re.compile(rf"(?:#{{1,6}} .*\n++)?(?:(?:{_FACT}): .*\n++)*+")
_TABLE_HEAD = re.compile(r"\|.*\n\|[ :|]*+-[ :|-]*+\n")
LIST_ITEM = re.compile(r"^(?:[-*+]|\d{1,9}[.)]) ", re.M)
# A quoted cell may hold line breaks. A quote mark anywhere else is a mere character.
ROW = re.compile(r'(?!\Z)(?:[^"\n]++|(?<![^,;|\s])"(?:[^"]++|"")*+"(?![^,;|\s])|")*+\n?')
_FILLED_CELL = re.compile(r'(?:"[^"]++"|[^",;|\s][^,;|\t\n]*+)++')
_BREAKS = tuple(
    re.compile(f"(?s:.*){mark}") for mark in (r"\n\n", r"\n(?=\S)", r"\n", r"(?:[.!?।؟] |[。！？])", r"[\s,]")
)


class Kind(Enum):
    PROSE = auto()
    LIST = auto()
    TABLE = auto()
    ROWS = auto()
    CODE = auto()
    LINES = auto()


@dataclass(frozen=True, slots=True)
class Label:
    """A line that says where the text after it stands: a heading, or the number of a PDF's page."""

    start: int
    # 0 for a page's number.
    level: int
    text: str

    @property
    def line(self) -> str:
        return f"{'#' * self.level} {self.text}".lstrip()


@dataclass(frozen=True, slots=True)
class Block:
    """A table, list, listing or paragraph that is cut into pieces."""

    start: int
    end: int
    kind: Kind
    # What a piece needs around it when it is shown alone: a header row, or fences.
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class Passage:
    """A span of the page. Together the passages are the whole page, blank lines included."""

    start: int
    end: int
    # What it stands under, outermost first. It may start with some of them.
    labels: tuple[Label, ...] = ()
    block: Block | None = None

    @property
    def before(self) -> str:
        return self.block.before if self.block and self.start > self.block.start else ""

    @property
    def after(self) -> str:
        return self.block.after if self.block and self.end < self.block.end else ""

    @property
    def length(self) -> int:
        return len(self.before) + self.end - self.start + len(self.after)


def head_length(text: str, layout: Layout, room: int) -> int:
    """Of the opening heading and the facts under it, which go with every cut."""
    if layout != Layout.MARKDOWN:
        return 0
    found = _TITLE_AND_FACTS.match(text, 0, min(room * 2 // 3, _LONGEST_FACTS))
    return found.end() if found else 0


def split_passages(text: str, layout: Layout, room: int) -> list[Passage]:
    """No passage is longer than `room` characters. The page's head, if it has one, is the first."""
    if layout == Layout.ROWS:
        return list(_row_pieces(text, room))
    if layout == Layout.LINES:
        return list(_pieces(text, Block(0, len(text), Kind.LINES), room, ()))
    head = head_length(text, layout, room)
    title = HEADING.match(text, 0, head)
    labels = (_label(title),) if title else ()
    passages = [Passage(0, head, labels)] if head else []
    return passages + list(_markdown_passages(text, head, room - head, labels))


def _markdown_passages(text: str, first: int, room: int, labels: tuple[Label, ...]) -> Iterator[Passage]:
    # Paragraphs gather from `pending` on, until they make a passage.
    pending, only_labels = first, False
    for start, end in paragraph_spans(text, first):
        label = HEADING.match(text, start, end) or _PAGE_MARK.match(text, start, end)
        is_whole = end - start <= room // 3 and end - start <= _LONGEST_WHOLE_BLOCK
        is_whole = is_whole or (end - start <= room * 0.8 and text.find("\n", start, end - 2) < 0)
        body = label.end() + 1 if label and text[label.end() : end].strip() else start
        pieces = [] if is_whole else list(_pieces(text, block_at(text, body, end, room), room, ()))
        length = (pieces[0].end + len(pieces[0].after) if pieces else end) - pending
        is_small = not label and start - pending < _SMALL_PASSAGE and length <= room // 3
        if pending < start and not is_small and not (only_labels and length <= room):
            yield Passage(pending, start, labels)
            pending = start
        if label:
            labels = _with_label(labels, _label(label))
        only_labels = bool(label) and body == start
        for piece in pieces:
            if piece.end + len(piece.after) - pending > room:
                yield from _pieces(text, Block(pending, piece.start, Kind.PROSE), room, labels)
                pending = piece.start
            yield Passage(pending, piece.end, labels, piece.block)
            pending = piece.end
    if pending < len(text):
        yield Passage(pending, len(text), labels)


def paragraph_spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Each with the blank lines after it. A fenced block is never parted."""
    for first, last in outside_fences(text):
        for gap in _PARAGRAPH_BREAK.finditer(text, max(first, start), last):
            yield start, gap.end()
            start = gap.end()
    if start < len(text):
        yield start, len(text)


def block_at(text: str, start: int, end: int, room: int) -> Block:
    if head := _TABLE_HEAD.match(text, start, min(end, start + room * 2 // 5)):
        return Block(start, end, Kind.TABLE, head[0])
    first_line = text[start : min(end, start + room // 5)].partition("\n")[0]
    if fence := fence_of(first_line):
        return Block(start, end, Kind.CODE, f"{first_line}\n", f"\n{fence.closer}")
    return Block(start, end, Kind.LIST if LIST_ITEM.match(first_line) else Kind.PROSE)


def last_break(text: str, start: int, end: int) -> int:
    for pattern in _BREAKS:
        if found := pattern.match(text, start + (end - start) // 4, end):
            return found.end()
    return end


def _label(line: re.Match[str]) -> Label:
    if line.re is _PAGE_MARK:
        return Label(line.start(), 0, line[0])
    return Label(line.start(), len(line[1]), line[2][:_LONGEST_HEADING].strip())


def _with_label(labels: tuple[Label, ...], new: Label) -> tuple[Label, ...]:
    if new.level:
        return *(label for label in labels if label.level < new.level), new
    return new, *(label for label in labels if label.level)


def _piece_length(block: Block, room: int) -> int:
    return max(1, min(room // 2, max(min(_PIECE_LENGTH, max(room // 5, 300)), 3 * len(block.before))))


def _pieces(text: str, block: Block, room: int, labels: tuple[Label, ...]) -> Iterator[Passage]:
    step, position = _piece_length(block, room), block.start
    while position < block.end:
        is_last = block.end - position <= step + len(block.after) + 2
        cut = block.end if is_last else last_break(text, position, position + step)
        yield Passage(position, cut, labels, block)
        position = cut


def _header_rows(text: str, room: int) -> str:
    """The column names may stand under a title: they are the first row that is about as full as the data."""
    rows = list(islice(ROW.finditer(text), 3 * _MOST_HEADER_ROWS))
    filled = [len(_FILLED_CELL.findall(row[0])) for row in rows]
    usual = sorted(filled)[len(filled) // 2]
    names = next(
        (row for row, count in zip(rows[:_MOST_HEADER_ROWS], filled, strict=False) if count > usual * 0.6),
        rows[0],
    )
    return text[: names.end()] if names.end() <= room else ""


def _row_pieces(text: str, room: int) -> Iterator[Passage]:
    block = Block(0, len(text), Kind.ROWS, _header_rows(text, room // 2))
    step, start = _piece_length(block, room), 0
    for row in ROW.finditer(text, len(block.before)):
        if row.end() - start > step and row.start() > start:
            yield Passage(start, row.start(), (), block)
            start = row.start()
        while row.end() - start > room - len(block.before):
            cut = last_break(text, start, start + step)
            yield Passage(start, cut, (), block)
            start = cut
    yield Passage(start, len(text), (), block)
