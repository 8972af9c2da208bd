"""Characters that a reader cannot see."""

import re

_INVISIBLE_CHARACTERS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"  # Controls.
    r"\xad\u034f\u115f\u1160\u180e\u200b\u2060-\u2065\u3164\ufeff\uffa0"  # Zero-width and fillers.
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"  # Direction marks and overrides.
    r"\ud800-\udfff\ufff9-\ufffb\ufffe\uffff"
    r"\U000e0000-\U000e0fff]"  # Tags and ideographic selectors, which can spell out a hidden message.
)
# One or two shape a letter or an emoji. A longer run can only be a code.
_JOINER_RUNS = re.compile(r"([\u200c\u200d\ufe00-\ufe0f]{2})[\u200c\u200d\ufe00-\ufe0f]+")
_NOT_LETTERS = re.compile(r"[\W_]+")


def strip_invisible(text: str) -> str:
    """Removes what has neither a shape nor a meaning. Newlines, tabs and joiners stay."""
    if text.isascii():
        return text if text.isprintable() else _INVISIBLE_CHARACTERS.sub("", text)
    return _JOINER_RUNS.sub(r"\1", _INVISIBLE_CHARACTERS.sub("", text))


def collapse_whitespace(text: str) -> str:
    """Makes each run of whitespace one space, at the ends too."""
    if text.isprintable() and "  " not in text:
        return text
    core = " ".join(text.split())
    return f"{' ' * text[0].isspace()}{core}{' ' * text[-1].isspace()}" if core else " "


def letters_of(text: str, limit: int = 400) -> str:
    """The letters and digits at the start of a text, in lower case, for comparing."""
    return _NOT_LETTERS.sub("", text[:limit]).lower()


def plain_line(text: str, limit: int) -> str:
    """The visible start of a text, on one line."""
    visible = strip_invisible(collapse_whitespace(text.lstrip()[: limit * 8]))
    return " ".join(visible.split())[:limit].rstrip()
