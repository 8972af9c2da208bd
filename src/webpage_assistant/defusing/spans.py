"""Finds the inline code that the host is certain to show as code."""

import re

BLANK = "x"  # What code is overwritten with: a letter is no markup.

_SPAN = re.compile(r"(?<!`)(`{1,2}+)(?!`)((?:[^`\n]|(?!\1(?!`))`{1,2}+(?!`)){1,2000}+)\1(?!`)|`++")
_CLOSED_MARKUP = re.compile(r"\[[\w ,.-]*+\](?:\([^\s()<>\[\]\\\"'$~*]*+\)|(?!\())|</?\w+ ?/?>(?<!<u>)")
# What began before a span and ends inside it takes the opening backtick with it.
_CLOSERS = {"$": "$", "~": "~", "*": "*", "_": "_", "<": ">\"'", "\\": ")]}", "[": "])\"'"}
_ENDS_THE_TEXT = re.compile(
    r"[|\r\u2028\u2029◁]|\$\$|\\[\[b]|:::|</?details|</?(?:think|reason|thought|code_int)", re.I
)
_TAKES_THE_BACKTICK = re.compile(r"[\\~]\Z|(?:://|www\.)\S*+\Z", re.I)


class Spans:
    """Serves one paragraph."""

    def __init__(self) -> None:
        self._closers: set[str] = set()
        self._is_certain = True

    def give_up(self) -> None:
        self._is_certain = False

    def blanked(self, line: str) -> str:
        parts: list[str] = []
        position = 0
        for span in _SPAN.finditer(line) if self._is_certain else ():
            before = line[position : span.start()]
            self._note_openers(before)
            last_word = before.rpartition(" ")[2]
            if (
                not span[2]
                or not self._closers.isdisjoint(span[2])
                or _ENDS_THE_TEXT.search(span[2])
                or len(last_word) > 200
                or _TAKES_THE_BACKTICK.search(last_word)
            ):
                self._is_certain = False
                break
            parts += before, span[1], BLANK * len(span[2]), span[1]
            position = span.end()
        self._note_openers(line[position:])
        return "".join(parts) + line[position:]

    def _note_openers(self, text: str) -> None:
        text = _CLOSED_MARKUP.sub(lambda markup: "_" * ("_" in markup[0]), text)
        for opener, closers in _CLOSERS.items():
            if opener in text:
                self._closers.update(closers)
