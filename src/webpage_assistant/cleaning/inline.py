"""Markdown for running text: links, code, struck-out text, superscripts and subscripts."""

import re
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from webpage_assistant.cleaning.blocks import LINE_BREAK, Blocks
from webpage_assistant.cleaning.characters import collapse_whitespace, strip_invisible
from webpage_assistant.cleaning.escaping import MARKUP_SLOT, backticks_around, escape_inline
from webpage_assistant.cleaning.hyperlinks import LinkTargets
from webpage_assistant.cleaning.pacing import paced, rewrite_paced
from webpage_assistant.cleaning.vocabulary import BLOCK_TAGS, INLINE_CODE_TAGS

_CODE_MARK, _STRUCK_MARK, _RAISED_MARK, _LOWERED_MARK = 1, 2, 4, 8
_MARK_BITS = 4
_MAX_LINK_TEXT = 2000
_NEEDS_NO_CARET = re.compile(r"st|nd|rd|th|[\[(].*|[\W_]*|[.,]\d\d")
_SPACE_AROUND_BREAKS = re.compile(r" ?\n[ \n]*")
_REPEATED_SPACES = re.compile(r"  +")
_LINK_BRACKETS = re.compile(r"([\[\]])")


class InlineWriter:
    """Writes ranges of a page's events."""

    def __init__(self, blocks: Blocks, targets: LinkTargets) -> None:
        document = self._document = blocks.document
        self._checkpoint = document.checkpoint
        self._targets = targets
        self._written_links: set[int] = set()
        within, tagged = document.within, document.tagged
        marks = (
            _CODE_MARK * within(tagged(*INLINE_CODE_TAGS))
            + _STRUCK_MARK * within(blocks.struck)
            + _RAISED_MARK * within(tagged("sup"))
            + _LOWERED_MARK * within(tagged("sub"))
        )
        # By event: the link that its piece is in, and below that the piece's marks.
        self._states = (document.nearest(tagged("a")) << _MARK_BITS | marks)[document.owner]
        self._pieces = blocks.pieces
        # By event: what may part its piece from the one before.
        is_edge = (tagged(*BLOCK_TAGS) & ~blocks.unseen)[document.subject]
        siblings = np.flatnonzero(document.opens[document.after % len(document)] == document.closes + 1)
        boxes = tagged("span", "a", "label", "time", "button", "small", "data") & (marks == 0)
        siblings = siblings[boxes[siblings] | boxes[document.after[siblings]]]
        followers = document.after[siblings]
        self._gaps = np.where(is_edge, 3, 0)
        self._gaps[document.opens[followers]] |= np.where(
            (document.kind[siblings] != document.kind[followers]) | tagged("a")[followers], 2, 1
        ) * (marks[followers] & ~_STRUCK_MARK == 0)

    def write(self, start: int, end: int) -> str:
        """The text of a range, in lines where it has line breaks."""
        parts: list[str] = []
        markup: list[str] = []
        for link, runs in groupby(self._runs(start, end), key=lambda run: run[0] >> _MARK_BITS):
            linked = list(runs)
            address = (
                self._address(link) if link and sum(len(text) for _, text in linked) < _MAX_LINK_TEXT else ""
            )
            inner: list[str] = []
            text = "".join([self._marked(state, text, inner, bool(address)) for state, text in linked])
            if address and text.strip():
                self._written_links.add(link)
                text, inner = _slotted(text.replace("\n", " ")), ["[", *inner, f"]({address})"]
            parts.append(text)
            markup += inner
        text = "".join(parts)
        if len(parts) > 1 or markup or "\n" in text:
            text = rewrite_paced(_tidy_spaces, text, self._checkpoint)
        text = escape_inline(text.strip(), self._checkpoint)
        if not markup:
            return text
        return "".join(chain.from_iterable(zip(text.split(MARKUP_SLOT), [*markup, ""], strict=True)))

    def _runs(self, start: int, end: int) -> list[tuple[int, str]]:
        """The range's visible text, in stretches of one state."""
        if end - start == 1:
            return [(int(self._states[start]), self._visible(self._pieces[start]))]
        events = zip(
            self._pieces[start:end],
            self._states[start:end].tolist(),
            self._gaps[start:end].tolist(),
            strict=True,
        )
        stated: list[tuple[int, str]] = []
        previous, gap = " ", 0
        for piece, state, boundary in paced(events, self._checkpoint) if end - start > 256 else events:
            gap |= boundary
            if piece:
                if gap and _needs_space(previous, piece, gap):
                    stated.append((stated[-1][0] if stated and stated[-1][0] == state else 0, " "))
                stated.append((state, piece))
                previous, gap = piece, 0
        runs = (
            paced(
                ((state, "".join(map(itemgetter(1), run))) for state, run in groupby(stated, itemgetter(0))),
                self._checkpoint,
                32,
            )
            if len(stated) > 256
            else ((state, "".join(map(itemgetter(1), run))) for state, run in groupby(stated, itemgetter(0)))
        )
        return [(state, self._visible(text)) for state, text in runs]

    def _visible(self, text: str) -> str:
        return (
            text
            if text.isascii() and text.isprintable() and "  " not in text
            else rewrite_paced(_visible_lines, text, self._checkpoint)
        )

    def _address(self, link: int) -> str:
        """A link around several blocks, such as a card, is written once."""
        href = self._document.attributes[link].get("href")
        return self._targets.shown(href) if href and link not in self._written_links else ""

    def _marked(self, state: int, text: str, markup: list[str], is_link_text: bool) -> str:
        """The text with slots for its marks, whose markup is added to `markup`."""
        if not (state % (1 << _MARK_BITS) or is_link_text) or not (core := text.strip()):
            return text
        before, after = text[: text.index(core[0])], text[len(text.rstrip()) :]
        own: list[str] = []
        if state & _CODE_MARK:
            ticks = backticks_around(core, 1, self._checkpoint)
            padding = " " if "`" in core else ""
            core, own = MARKUP_SLOT, [ticks + padding + core.replace("\n", " ") + padding + ticks]
        else:
            if state & (_RAISED_MARK | _LOWERED_MARK) and not _NEEDS_NO_CARET.fullmatch(core[:200]):
                sign = "^" if state & _RAISED_MARK else "_"
                core = sign + (core if core.lstrip("-−+").isalnum() else f"({core})")
            if is_link_text:
                own = ["\\" + bracket for bracket in _LINK_BRACKETS.findall(core)]
                core = _LINK_BRACKETS.sub(MARKUP_SLOT, core)
        if state & _STRUCK_MARK:
            core, own = _slotted(core), ["~~", *own, "~~"]
            after = after or " " * (not is_link_text and core[-2:-1].isdigit())
        markup += own
        return before + core + after


def _slotted(text: str) -> str:
    """The text between two slots, with the space at its ends outside them."""
    return f"{' ' * text[0].isspace()}{MARKUP_SLOT}{text.strip()}{MARKUP_SLOT}{' ' * text[-1].isspace()}"


def _visible_lines(text: str) -> str:
    lines = [collapse_whitespace(strip_invisible(line.replace("\f", " "))) for line in text.split(LINE_BREAK)]
    return "\n".join(lines)


def _tidy_spaces(text: str) -> str:
    if "  " in text:
        text = _REPEATED_SPACES.sub(" ", text)
    return _SPACE_AROUND_BREAKS.sub("\n", text) if "\n" in text else text


def _needs_space(before: str, after: str, gap: int) -> bool:
    """Whether two pieces that touch in the source are apart on screen, as a label and its value are."""
    left, right = before[-1], after[0]
    if left.isspace() or right.isspace():
        return False
    if gap == 3:
        return True
    if not (left.isalnum() or left in ":%)€") or not (right.isalnum() or right in "$€£¥₹("):
        return False
    changes_kind = left.isdigit() != right.isdigit() or (left.islower() and not right.islower())
    is_letter_by_letter = len(before) == 1 and left.isalpha()
    return not is_letter_by_letter and (gap == 2 or changes_kind or right.isupper())
