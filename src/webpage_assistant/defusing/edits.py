"""The changes that are made to a line, and what they are called."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

JOINER = "\u2060"  # Has no width, and unlike a space is never trimmed.


class Change(Enum):
    PICTURE = auto()  # A picture became a link.
    EMBED = auto()  # A tag or embed is shown as text.
    CODE = auto()  # A diagram or preview is shown as plain code.


@dataclass(frozen=True, slots=True)
class Edit:
    """`text` takes the place of `start:end`. The character at `start` is the one that does the harm."""

    start: int
    end: int
    text: str
    change: Change


def space_after(line: str, position: int, change: Change) -> Edit:
    return Edit(position, position + 1, line[position] + " ", change)


def as_json_escape(line: str, edit: Edit) -> Edit:
    """The same character to a JSON parser, and no markup to Markdown."""
    return Edit(edit.start, edit.start + 1, f"\\u{ord(line[edit.start]):04x}", edit.change)


def edited(line: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        if edit.start >= position:
            parts += line[position : edit.start], edit.text
            position = edit.end
    return "".join(parts) + line[position:]
