"""Finds the tags at which the host cuts an answer, where they are not its usual ones.

The host strips the white space around them, so each can have a paragraph to itself without a trace. The
text is then safe whether the host cuts it there or not, whatever the tags look like.
"""

import re
from collections.abc import Mapping

_ATTRIBUTES = r"[^>\n]{0,200}+"


class Borders:
    def __init__(self, tags: Mapping[str, str]) -> None:
        """`tags`: the end for each start."""
        self._tags = tags
        self._undecided = ""
        self.awaited_end = ""

    def split(self, chunk: str, *, is_last: bool) -> list[str]:
        """The text and the tags in turn. What may be the start of a tag comes with a later chunk."""
        pieces: list[str] = []
        text, position = self._undecided + chunk, 0
        while True:
            tags = [*filter(None, [self.awaited_end]), *self._tags]
            found = re.compile("|".join(f"({self._pattern(tag)})" for tag in tags)).search(text, position)
            if not found:
                end = min(_start_of_part(text, position, tag) for tag in tags)
                break
            tag = tags[(found.lastindex or 1) - 1]
            if found.end() == len(text) and not found[0].endswith(tag[-1]):
                end = found.start()
                break
            pieces += text[position : found.start()], found[0]
            position = found.end()
            self.awaited_end = "" if tag == self.awaited_end else self.awaited_end or self._tags[tag]
        end = len(text) if is_last else end
        self._undecided = text[end:]
        return [*pieces, text[position:end]]

    def _pattern(self, tag: str) -> str:
        if tag in self._tags and tag[0] + tag[-1] == "<>":
            return rf"{re.escape(tag[:-1])}(?:>|\s{_ATTRIBUTES}>?)"
        return re.escape(tag)


def _start_of_part(text: str, position: int, tag: str) -> int:
    starts = range(max(position, len(text) - len(tag)), len(text) + 1)
    return next(start for start in starts if tag.startswith(text[start:]))
