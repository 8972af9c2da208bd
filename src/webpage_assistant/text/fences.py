"""Markdown's fenced code blocks, also where they stand in a quote or a list item."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_FENCE_LINE = re.compile(
    r"^(?P<prefix>[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)]) ++)?)(?P<run>`{3,}+(?=[^`\n]*+$)|~{3,}+)(?P<label>.*)",
    re.M,
)


@dataclass(frozen=True, slots=True)
class Fence:
    """A line that can open a code block."""

    prefix: str  # Its indentation, quote marks and list marker.
    run: str
    label: str

    def closes(self, opening: "Fence") -> bool:
        return self.run.startswith(opening.run) and not self.label and not self.prefix.strip(" \t>")

    @property
    def closer(self) -> str:
        """The line that would close the block."""
        return re.sub(r"[^\t>]", " ", self.prefix) + self.run


def fence_of(line: str) -> Fence | None:
    found = _FENCE_LINE.match(line)
    return _fence(found) if found else None


def fenced_blocks(text: str) -> Iterator[tuple[int, int, Fence]]:
    """The start, end and opening of each block, its fences included. An open one runs to the end."""
    start, opening = 0, None
    for line in _FENCE_LINE.finditer(text):
        if not opening:
            start, opening = line.start(), _fence(line)
        elif _fence(line).closes(opening):
            yield start, line.end(), opening
            opening = None
    if opening:
        yield start, len(text), opening


def outside_fences(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch before, between and after the blocks."""
    position = 0
    for start, end, _ in fenced_blocks(text):
        yield position, start
        position = end
    yield position, len(text)


def _fence(line: re.Match[str]) -> Fence:
    return Fence(line["prefix"], line["run"], line["label"].strip())
