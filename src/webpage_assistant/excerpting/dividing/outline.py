"""A page's passages, sections and numbered parts, for excerpts of one size."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property

from webpage_assistant.cache import BoundedCache
from webpage_assistant.excerpting.dividing.passages import Label, head_length, split_passages
from webpage_assistant.excerpting.dividing.spans import Span
from webpage_assistant.results import Layout

_BYTES_PER_CHARACTER = 6
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")


class Outline:
    def __init__(self, text: str, layout: Layout, room: int) -> None:
        self.text = text
        self.room = room
        self.passages = split_passages(text, layout, room)
        self.starts = [passage.start for passage in self.passages]
        self.has_head = head_length(text, layout, room) > 0

    @cached_property
    def headings(self) -> list[Label]:
        by_start = {label.start: label for passage in self.passages for label in passage.labels}
        return [label for _, label in sorted(by_start.items()) if label.level]

    @cached_property
    def parts(self) -> list[range]:
        """Runs of passages that each fill the room."""
        parts, first = [], 0
        for index, passage in enumerate(self.passages):
            head = self.passages[first]
            if len(head.before) + passage.end - head.start + len(passage.after) > self.room:
                parts.append(range(first, index))
                first = index
        return [*parts, range(first, len(self.passages))]

    def passage_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def part_at(self, offset: int) -> int:
        return bisect_right(self.parts, self.passage_at(offset), key=lambda part: part.start)

    def touching(self, span: Span) -> range:
        return range(self.passage_at(span[0]), bisect_left(self.starts, span[1]) if span[0] < span[1] else 0)

    def within(self, span: Span) -> range:
        end = len(self.passages) if span[1] >= len(self.text) else self.passage_at(span[1])
        return range(bisect_left(self.starts, span[0]), end)

    def headings_in(self, numbers: Iterable[int]) -> list[Label]:
        passages = (self.passages[index] for index in numbers)
        return [
            label for each in passages for label in each.labels if label.level and label.start >= each.start
        ]

    def section_from(self, offset: int) -> range:
        """The passages from there to the end of the section, with its subsections."""
        first = self.passage_at(offset)
        headings = [label for label in self.passages[first].labels if label.level]
        # A passage may start with several headings.
        section = next((label for label in headings if label.start >= offset), None)
        section = section or (headings[-1] if headings else None)
        end = first + 1
        while end < len(self.passages) and (not section or section in self.passages[end].labels):
            end += 1
        return range(first, end)


_outlines: BoundedCache[Outline] = BoundedCache(max_bytes=6 * 1024 * 1024, max_age=3600)


def outline_of(text: str, layout: Layout, room: int) -> Outline:
    outline = _outlines.get((text, layout, room)) or Outline(text, layout, room)
    _outlines.put((text, layout, room), outline, _BYTES_PER_CHARACTER * len(text))
    return outline


def plain_heading(text: str) -> str:
    return _LINK_TARGET.sub("", text).replace("[", "")
