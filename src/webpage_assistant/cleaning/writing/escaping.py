"""Keeps a page's text from acting as Markdown, with as few backslashes as will do it."""

import re

# Stands for our own markup while the text around it is escaped. Page text holds no controls.
MARKUP_SLOT = "\0"

# A slot could be followed by anything.
_INLINE_MARKUP = (
    r"`|<(?![\s\d=])|<(?=[\d=][^\s<>]{0,99}@)|\](?=[(:])|(?<=!)\[|"
    r"\\(?=[!-/:-@\[-`{-~\0\n])|&(?=#?\w{1,32};)"
)
_MAYBE_MARKUP = re.compile(r"[`<\]!\\&*~_]")
_ALWAYS_MARKUP = re.compile(rf"(?=[`<\]\[\\&])(?:{_INLINE_MARKUP})")
_PAIRED_MARKUP = {
    "*": re.compile(r"\*(?:(?<! \*)|(?! ))"),
    "~": re.compile(r"~(?:(?<! ~)|(?! ))"),
    "_": re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))"),
}
_LINE_START_MARKUP = re.compile(
    r"^(?:\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|>|[-+*](?: |$)|[-=*_|:][-=*_|: ]{0,999}$))", re.MULTILINE
)
# TeX between its usual delimiters. No search passes the next opening one, which keeps the time linear.
_FORMULA = re.compile(
    r"(\$\$[^$`\0]++\$\$|\$(?=[^$`\0]*?[\\^_])(?!\s)[^$`\0]++(?<![\s\\])\$(?!\d)"
    r"|(?<!\\)\\(?:\((?:[^\\`\0]|\\[^()`\0])++\\\)|\[(?:[^\\`\0]|\\[^\[\]`\0])++\\\](?![(:])))"
)
# A backslash would change a formula. A space does not, and breaks up a tag, a link or an image as well.
_MARKUP_IN_FORMULA = re.compile(r"(?<=<)(?=\S)|(?<=\])(?=[(:])|(?<=!)(?=\[)")


def escape_inline(text: str) -> str:
    if not _MAYBE_MARKUP.search(text):
        return text
    patterns = [_ALWAYS_MARKUP] + [
        pattern
        for mark, pattern in _PAIRED_MARKUP.items()
        if mark in text and (text.count(mark) > 1 or (mark == "~" and MARKUP_SLOT in text))
    ]
    parts = _FORMULA.split(text) if "$" in text or "\\" in text else [text]
    parts[1::2] = [_MARKUP_IN_FORMULA.sub(" ", formula) for formula in parts[1::2]]
    for at in range(0, len(parts), 2):
        part = parts[at] + (MARKUP_SLOT if at + 1 < len(parts) else " ")
        for pattern in patterns:
            part = pattern.sub(_with_backslash, part)
        parts[at] = part[:-1]
    return "".join(parts)


def fill_slots(text: str, markup: list[str]) -> str:
    if not markup:
        return text
    first, *rest = text.split(MARKUP_SLOT)
    parts = [first]
    for mark, after in zip(markup, rest, strict=True):
        # Two code spans that touched would share their backticks, and their content would get out.
        touches_code = mark[0] == "`" and parts[-1].endswith("`")
        if mark == "[" and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + "\\!"
        parts.append(f"{' ' * touches_code}{mark}{after}")
    return "".join(parts)


def escape_line_start(line: str) -> str:
    found = not line[:1].isalpha() and _LINE_START_MARKUP.match(line)
    return f"{found[0]}\\{line[found.end() :]}" if found else line


def backticks_around(code: str, at_least: int) -> str:
    """A run of backticks longer than any in the code."""
    length = at_least
    while "`" * length in code:
        length = length + 1 if length < 8 else length * 2
    return "`" * length


def _with_backslash(found: re.Match[str]) -> str:
    return "\\" + found[0]
