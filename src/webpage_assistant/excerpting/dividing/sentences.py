"""Splits a passage into the pieces that an overview is made of: sentences, items, rows and runs of lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webpage_assistant.excerpting.dividing.passages import (
    ROW,
    Block,
    Kind,
    Passage,
    block_at,
    last_break,
    paragraph_spans,
)

_SHORTEST_SENTENCE = 40
# Not after an initial or a short title ("J. Smith", "Dr. Who"), nor where a line was merely wrapped.
_SENTENCE_END = re.compile(
    r"(?:(?<!\b[^\W\d])(?<!\b[A-Z][a-z])\.|[!?।؟])[\"”’')*]{0,3}+\s++(?![a-z])|[。！？][”」』）]?\s*+|\n++(?![a-z])"
)
_LINE_END = re.compile(r"\n++")


@dataclass(frozen=True, slots=True)
class Sentence:
    piece: Passage
    kind: Kind
    starts_paragraph: bool


def sentences_in(text: str, passage: Passage, longest: int, room: int) -> Iterator[Sentence]:
    """Less the passage's labels, which come with whatever is shown under them."""
    start = passage.start
    for label in sorted(passage.labels, key=lambda label: label.start):
        if label.start >= start:
            start = text.find("\n", label.start, passage.end) + 1 or passage.end
    while start < passage.end and text[start] == "\n":
        start += 1
    cut = passage.block.start if passage.block else passage.end
    spans = [(start + first, start + end) for first, end in paragraph_spans(text[start:cut])]
    blocks = [block_at(text, *span, room) for span in spans] + ([passage.block] if passage.block else [])
    for block in blocks:
        position, end = max(block.start, start), min(block.end, passage.end)
        while position < end:
            # A header row or an opening fence is nothing by itself.
            first = max(position, block.start + len(block.before))
            stop = _piece_end(text, block, min(first, end), end, longest)
            piece = Passage(position, stop, passage.labels, block)
            yield Sentence(piece, block.kind, position == block.start or text.endswith("\n\n", 0, position))
            position = stop


def _piece_end(text: str, block: Block, start: int, end: int, longest: int) -> int:
    reach = min(end, start + longest)
    if block.kind == Kind.ROWS:
        found = ROW.match(text, start, end)
    elif block.kind == Kind.TABLE:
        found = _LINE_END.search(text, start, end)
    elif block.kind == Kind.CODE:
        found = None
    else:
        shortest = longest // 2 if block.kind == Kind.LINES else _SHORTEST_SENTENCE
        reach = min(end, start + 2 * longest) if block.kind != Kind.LINES else reach
        found = _SENTENCE_END.search(text, start + shortest, min(reach + 1, end))
    stop = found.end() if found else reach if reach == end else last_break(text, start, start + longest)
    return end if end - stop <= len(block.after) + 2 else stop
