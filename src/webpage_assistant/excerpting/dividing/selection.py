"""Pieces of a page that fit a room together, and their text."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from webpage_assistant.catalogue.excerpts import GAP_MARK
from webpage_assistant.excerpting.dividing.outline import Outline
from webpage_assistant.excerpting.dividing.passages import Kind, Label, Passage
from webpage_assistant.excerpting.dividing.spans import Span, merged

_GAP_LENGTH = len(GAP_MARK) + 4
# So many pieces in a row may be too long before the room counts as full.
_MOST_MISSES = 30


class Selection:
    def __init__(self, outline: Outline, room: int) -> None:
        self._text = outline.text
        self.room = room
        self.used = 0
        # The most wanted first.
        self.pieces: list[Passage] = []
        self._starts: set[int] = set()
        self._ends = {0}
        # The starts of the labels, and of the blocks whose frames, are in the text already.
        self._labelled: set[int] = set()
        self._framed: set[int] = set()

    def cost(self, piece: Passage) -> int:
        """At most what taking it adds to the text."""
        labels = (label for label in piece.labels if label.start < piece.start and not self.shows(label))
        gaps = 1 - (piece.start in self._ends) - (piece.end in self._starts)
        cost = piece.end - piece.start + gaps * _GAP_LENGTH + sum(len(label.line) + 2 for label in labels)
        if piece.block and piece.block.start not in self._framed:
            cost += len(piece.before) + len(piece.block.after)
        return cost

    def take(self, piece: Passage) -> bool:
        """If it fits. Pieces must not overlap, unless they are the same."""
        if not self.has(piece) and self.used + self.cost(piece) <= self.room:
            self._add(piece)
        return self.has(piece)

    def insist_on(self, passage: Passage) -> None:
        """Without its labels if need be. A passage and the page's head never exceed the outline's room."""
        if not self.take(passage):
            self._add(replace(passage, labels=()))

    def _add(self, piece: Passage) -> None:
        self.used += self.cost(piece)
        self.pieces.append(piece)
        self._starts.add(piece.start)
        self._ends.add(piece.end)
        self._labelled.update(label.start for label in piece.labels)
        if piece.block:
            self._framed.add(piece.block.start)

    def take_any(self, pieces: Iterable[Passage], share: float = 1) -> None:
        """Those that fit into a share of the room."""
        room, misses = self.room, 0
        self.room = min(room, self.used + int(room * share))
        for piece in pieces:
            misses += not self.take(piece)
            if misses > _MOST_MISSES:
                break
        self.room = room

    def take_run(self, pieces: Iterable[Passage], share: float = 1) -> None:
        """Up to the first that does not fit into a share of the room."""
        room = self.room
        self.room = min(room, self.used + int(room * share))
        all(map(self.take, pieces))
        self.room = room

    def has(self, piece: Passage) -> bool:
        return piece.start in self._starts

    def shows(self, label: Label) -> bool:
        return label.start in self._labelled

    @property
    def spans(self) -> list[Span]:
        return merged((piece.start, piece.end) for piece in self.pieces)

    def text(self) -> str:
        """In page order, with the gaps marked. What follows a gap says where it stands."""
        pieces = sorted(self.pieces, key=lambda piece: piece.start)
        written: set[int] = set()
        parts: list[str] = []
        for last, piece in pairwise([Passage(0, 0), *pieces]):
            labels = [
                label for label in piece.labels if label.start < piece.start and label.start not in written
            ]
            if piece.start == last.end:
                labels = []
            written.update(
                label.start for label in piece.labels if label in labels or label.start >= piece.start
            )
            if piece.start != last.end:
                ending = parts.pop() if parts else ""
                parts.append(_across_gap(ending, last, piece, labels))
            parts.append(self._text[piece.start : piece.end])
        return closed("".join(parts), pieces[-1]) if pieces else ""


def closed(text: str, last: Passage) -> str:
    """`text`, which ends with the passage `last`, with its open fence closed."""
    return text.removesuffix("\n") + last.after if last.after else text.rstrip("\n").rstrip(" ")


def _across_gap(ending: str, last: Passage, piece: Passage, labels: list[Label]) -> str:
    if piece.block and piece.block == last.block and not labels:
        space = " " if piece.block.kind == Kind.PROSE else "\n"
        return f"{ending.rstrip()}{space}{GAP_MARK}{space}"
    lines = [closed(ending, last), GAP_MARK, *(label.line for label in labels), piece.before]
    return "\n\n".join(lines if ending else lines[1:])
