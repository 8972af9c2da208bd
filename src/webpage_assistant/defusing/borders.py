"""Finds the tags at which the host cuts an answer, where they are not its usual ones."""

import re
from collections.abc import Mapping


class Borders:
    def __init__(self, tags: Mapping[str, str]) -> None:
        """`tags`: the end for each start."""
        self._tags = tags
        self._undecided = self.awaited_end = ""

    def split(self, chunk: str, *, is_last: bool) -> list[str]:
        """The text and the tags in turn. The last characters may start a tag, and come with a later chunk."""
        pieces: list[str] = []
        text, position = self._undecided + chunk, 0
        while True:
            tags = [*filter(None, [self.awaited_end]), *self._tags]
            found = re.compile("|".join(map(self._pattern, tags))).search(text, position)
            if not found:
                end = max(position, len(text) - max(map(len, tags)))
                break
            tag, end = tags[(found.lastindex or 1) - 1], found.start()
            if found.end() == len(text) and text[-1] != tag[-1]:
                break
            pieces += text[position:end], found[0]
            position = found.end()
            self.awaited_end = "" if tag == self.awaited_end else self.awaited_end or self._tags[tag]
        end = len(text) if is_last else end
        self._undecided = text[end:]
        return [*pieces, text[position:end]]

    def _pattern(self, tag: str) -> str:
        if tag in self._tags and tag[0] + tag[-1] == "<>":
            # It may have attributes. The blank line that is put after a match ends any that go on.
            return rf"({re.escape(tag[:-1])}(?:>|\s[^>\n]{{0,200}}+>?))"
        return f"({re.escape(tag)})"
