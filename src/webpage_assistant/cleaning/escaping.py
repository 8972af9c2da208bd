"""Keeps a page's text from acting as Markdown, with as few backslashes as will do it."""

import re

from webpage_assistant.cleaning.pacing import Checkpoint, paced_slices

# Stands for our own markup while the text around it is escaped. Page text holds no controls.
MARKUP_SLOT = "\0"

# The end of a slice, or a slot, could be followed by anything.
_INLINE_MARKUP = (
    r"`|<(?![\s\d=])|<(?=[\d=][^\s<>]{0,99}@)|\](?=[(:\0]|\Z)|(?<=!)\[|!(?=\0)|"
    r"\\(?=[!-/:-@\[-`{-~\0\n]|\Z)|&(?=#?\w{1,32};)"
)
_ALWAYS_MARKUP = re.compile(rf"(?=[`<\]\[!\\&])(?:{_INLINE_MARKUP})")
_PAIRED_MARKUP = {
    "*": re.compile(r"\*(?:(?<! \*)|(?! ))"),
    "~": re.compile(r"~(?:(?<! ~)|(?! ))"),
    "_": re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))"),
}
_LINE_START_MARKUP = re.compile(
    r"^(?:\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+*](?: |$)|[-=*_|:][-=*_|: ]{0,999}$))", re.MULTILINE
)


def escape_inline(text: str, checkpoint: Checkpoint) -> str:
    paired = [
        pattern
        for mark, pattern in _PAIRED_MARKUP.items()
        if mark in text and (text.count(mark) > 1 or (mark == "~" and MARKUP_SLOT in text))
    ]
    escaped = []
    for part in paced_slices(text, checkpoint) if len(text) > 2000 else (text,):
        for pattern in (_ALWAYS_MARKUP, *paired):
            part = pattern.sub(_with_backslash, part)
        escaped.append(part)
    return "".join(escaped)


def escape_line_start(line: str) -> str:
    found = _LINE_START_MARKUP.match(line)
    return f"{found[0]}\\{line[found.end() :]}" if found else line


def backticks_around(code: str, at_least: int, checkpoint: Checkpoint) -> str:
    """A run of backticks longer than any in the code."""
    length = at_least
    while "`" * length in code:
        checkpoint()
        length = length + 1 if length < 8 else length * 2
    return "`" * length


def _with_backslash(found: re.Match[str]) -> str:
    return "\\" + found[0]
