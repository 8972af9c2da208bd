"""Markdown for running text: links, code, struck-out text, superscripts and subscripts."""

import re
from bisect import bisect, bisect_left
from copy import copy
from itertools import groupby

import numpy as np

from webpage_assistant.cleaning.blocks.splitting import LINE_BREAK, Blocks
from webpage_assistant.cleaning.parsing.document import Flags, Indices
from webpage_assistant.cleaning.parsing.markup_names import (
    BLOCK_TAGS,
    CELL_ROLES,
    HEADING_TAGS,
    INLINE_CODE_TAGS,
)
from webpage_assistant.cleaning.writing.escaping import (
    MARKUP_SLOT,
    backticks_around,
    escape_inline,
    fill_slots,
)
from webpage_assistant.cleaning.writing.footnotes import rewrite_footnotes
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets
from webpage_assistant.cleaning.writing.limit import check_text_size
from webpage_assistant.text.characters import collapse_whitespace, strip_invisible

_CODE_MARK, _STRUCK_MARK, _RAISED_MARK, _LOWERED_MARK = 1, 2, 4, 8
_MARK_BITS = 4
_BADGE_END, _LIKE_NEIGHBOURS, _UNLIKE_NEIGHBOURS, _BLOCK_EDGE, _IN_PARAGRAPH = 1, 2, 4, 8, 16
_MAX_LINK_TEXT = 2000
# Common characters that are all visible and never markup. Most paragraphs have no others.
_ORDINARY_TEXT = re.compile(r"(?:[ -%'-)+-;=-Za-}\xa1-\xac\xae-\u02ff\u0400-\u052f\u2010-\u2027€]++|& )*+")
_NEEDS_NO_CARET = re.compile(r"st|nd|rd|th|\[.*|[\W_]*|[.,]\d\d")
_BRACKETED_TERM = re.compile(r"\([^()]*\)")
_SPACE_AROUND_BREAKS = re.compile(r" ?\n[ \n]*")
_REPEATED_SPACES = re.compile(r"  +")
_RAISED_CENTS = re.compile(r"([$€£] ?\d[\d,]{0,9})\^(?=\d\d\b)|(?<=\d)(?<!\b10)\^(?=\d\d ?[$€£])")
_CENTS_AFTER_THOUSANDS = re.compile(r"(?<=\.\d{3})\^(?=\d\d ?€)")
_BUILT_FRACTION = re.compile(r" ?\^(\d{1,4})[⁄/]_(?=\d)")
_LINK_BRACKETS = re.compile(r"([\[\]])")


class InlineWriter:
    """Writes ranges of a page's events."""

    def __init__(self, blocks: Blocks, targets: LinkTargets) -> None:
        document = self._document = blocks.document
        self._targets = targets
        self._written_links: set[int] = set()
        self._address_characters = 0
        within, tagged = document.within, document.tagged
        is_code = within(tagged(*INLINE_CODE_TAGS))
        marks = (
            _CODE_MARK * is_code
            + _STRUCK_MARK * within(blocks.struck)
            + _RAISED_MARK * within(blocks.raised)
            + _LOWERED_MARK * within(tagged("sub"))
        )
        self._pieces, in_marker = rewrite_footnotes(blocks, targets, is_code)
        self._filled = np.frombuffer(bytes(map(bool, self._pieces)), bool).nonzero()[0]
        _add_spaces(self._pieces, self._filled, blocks, marks & ~_STRUCK_MARK == 0)
        marks[in_marker] &= ~_RAISED_MARK
        # By piece that has text: the link that it is in, and below that its marks.
        self._states = (document.nearest(tagged("a")) << _MARK_BITS | marks)[document.owner[self._filled]]
        self._find_runs(self._states)

    def bare(self) -> "InlineWriter":
        """One that writes links and code as mere text, which can be cut anywhere."""
        bare = copy(self)
        bare._find_runs(self._states & (_STRUCK_MARK | _RAISED_MARK | _LOWERED_MARK))
        return bare

    def _find_runs(self, states: Indices) -> None:
        """The page's stretches of one state."""
        changes = (states != np.append(0, states[:-1])).nonzero()[0]
        self._run_starts: list[int] = [-1, *self._filled[changes].tolist()]
        self._run_states: list[int] = [0, *states[changes].tolist()]

    def write(self, start: int, end: int) -> str:
        """The text of a range, in lines where it has line breaks."""
        pieces, first = self._pieces, bisect(self._run_starts, start)
        last = bisect_left(self._run_starts, end, first)
        if first == last and not self._run_states[first - 1]:
            text = "".join(pieces[start:end]).strip()
            if "  " not in text and _ORDINARY_TEXT.fullmatch(text):
                return text
            if end - start == 1 or "^" not in text:
                return escape_inline(_visible_lines(text).strip())
        cuts = self._run_starts[first:last]
        spans = zip(self._run_states[first - 1 : last], [start, *cuts], [*cuts, end], strict=True)
        runs = [
            (state, _visible_lines(text)) for state, low, high in spans if (text := "".join(pieces[low:high]))
        ]
        parts: list[str] = []
        markup: list[str] = []
        for link, group in groupby(runs, lambda run: run[0] >> _MARK_BITS):
            linked = list(group)
            if len(linked) == 1 and not linked[0][0]:
                parts.append(linked[0][1])
                continue
            is_short = link and sum(len(text) for _, text in linked) < _MAX_LINK_TEXT
            address = self._address(link) if is_short else ""
            inner: list[str] = []
            text = "".join([self._marked(state, text, inner, bool(address)) for state, text in linked])
            if address and text.strip() and text.strip().rstrip("/") != address.rstrip("/"):
                self._written_links.add(link)
                text, inner = _slotted(text.replace("\n", " ")), ["[", *inner, f"]({address})"]
            parts.append(text)
            markup += inner
        text = _tidy_spaces("".join(parts)).strip()
        if "^" in text:
            text = _lower_figures(text)
        return fill_slots(escape_inline(text), markup)

    def _address(self, link: int) -> str:
        """A link around several blocks, such as a card, is written once."""
        href = self._document.attributes[link].get("href")
        address = self._targets.shown(href) if href and link not in self._written_links else ""
        self._address_characters += len(address)
        check_text_size(self._address_characters)
        return address

    def _marked(self, state: int, text: str, markup: list[str], is_link_text: bool) -> str:
        """The text with slots for its marks, whose markup is added to `markup`."""
        if not (state % (1 << _MARK_BITS) or is_link_text) or not (core := text.strip()):
            return text
        before, after = text[: text.index(core[0])], text[len(text.rstrip()) :]
        own: list[str] = []
        if state & _CODE_MARK:
            ticks = backticks_around(core, 1)
            padding = " " if "`" in core else ""
            core, own = MARKUP_SLOT, [ticks + padding + core.replace("\n", " ") + padding + ticks]
        else:
            if state & (_RAISED_MARK | _LOWERED_MARK) and not _NEEDS_NO_CARET.fullmatch(core[:200]):
                sign = "^" if state & _RAISED_MARK else "_"
                is_one_term = core.lstrip("-−+").isalnum() or _BRACKETED_TERM.fullmatch(core)
                core = sign + (core if is_one_term else f"({core})")
            if is_link_text:
                own = ["\\" + bracket for bracket in _LINK_BRACKETS.findall(core)]
                core = _LINK_BRACKETS.sub(MARKUP_SLOT, core)
        if state & _STRUCK_MARK:
            core, own = _slotted(core), ["~~", *own, "~~"]
            after = after or " " * (not is_link_text and core[-2:-1].isdigit())
        markup += own
        return before + core + after


def _add_spaces(pieces: list[str], filled: Indices, blocks: Blocks, is_plain: Flags) -> None:
    """Parts the pieces of a block that touch in the source and not on the screen."""
    if len(filled) < 2:
        return
    gaps = np.bitwise_or.reduceat(_possible_gaps(blocks, is_plain)[: filled[-1] + 1], filled[:-1] + 1)
    block = np.searchsorted(blocks.start, filled, side="right")
    is_worded = blocks.is_worded[filled]
    pairs = ((gaps > 0) & (block[1:] == block[:-1]) & is_worded[1:] & is_worded[:-1]).nonzero()[0]
    for before, after, gap in zip(
        filled[pairs].tolist(), filled[pairs + 1].tolist(), gaps[pairs].tolist(), strict=True
    ):
        if _needs_space(pieces[before], pieces[after], gap):
            pieces[before] += " "


def _possible_gaps(blocks: Blocks, is_plain: Flags) -> Indices:
    """By event: what may part its piece from the one before, though the source has no space there."""
    document = blocks.document
    gaps = np.where((document.tagged(*BLOCK_TAGS) & ~blocks.unseen)[document.subject], _BLOCK_EDGE, 0)
    gaps[document.opens[document.with_role(CELL_ROLES)]] = _BLOCK_EDGE
    is_box = document.tagged("span", "a", "label", "time", "button", "small", "data")
    left = np.flatnonzero(document.next_sibling)
    right = document.next_sibling[left]
    touch = (is_box[left] | is_box[right]) & is_plain[left] & is_plain[right]
    # Editors cut words into spans at random, but give the halves different classes only in running text.
    differ = (document.kind[left] != document.kind[right]) & is_box[left] & is_box[right]
    is_run = document.tagged("span") & document.tagged("p", *HEADING_TAGS)[document.parent]
    gaps[document.opens[right]] |= _IN_PARAGRAPH * (is_run[left] & is_run[right])
    differ |= document.tagged("a")[left] & document.tagged("a")[right]
    is_badge = document.tagged("span") & is_plain & (document.text_sizes > 5)
    gaps[document.closes[is_badge]] |= _BADGE_END
    gaps[document.opens[right]] |= touch * np.where(differ, _UNLIKE_NEIGHBOURS, _LIKE_NEIGHBOURS)
    return gaps


def _lower_figures(text: str) -> str:
    """Cents and numerators are raised for their looks, and are no powers."""
    return _BUILT_FRACTION.sub(r" \1/", _RAISED_CENTS.sub(r"\1.", _CENTS_AFTER_THOUSANDS.sub(",", text)))


def _slotted(text: str) -> str:
    """The text between two slots, with the space at its ends outside them."""
    return f"{' ' * text[0].isspace()}{MARKUP_SLOT}{text.strip()}{MARKUP_SLOT}{' ' * text[-1].isspace()}"


def _visible_lines(text: str) -> str:
    if "  " not in text and (text.isprintable() if text.isascii() else _ORDINARY_TEXT.fullmatch(text)):
        return text
    if text.isspace() and LINE_BREAK not in text:
        return " "
    lines = [strip_invisible(collapse_whitespace(line)) for line in text.split(LINE_BREAK)]
    return _tidy_spaces("\n".join(lines))


def _tidy_spaces(text: str) -> str:
    if "  " in text:
        text = _REPEATED_SPACES.sub(" ", text)
    return _SPACE_AROUND_BREAKS.sub("\n", text) if "\n" in text else text


def _needs_space(before: str, after: str, gap: int) -> bool:
    """Whether two pieces that touch in the source are apart on screen, as a label and its value are."""
    left, right = before[-1], after[0]
    if left.isspace() or right.isspace():
        return False
    if gap & _BLOCK_EDGE:
        return True
    if not (left.isalnum() or left in ":%)€") or not (right.isalnum() or right in "$€£¥₹("):
        return False
    if len(before) == 1 and left.isalpha():  # A drop capital, or a word that is animated letter by letter.
        return False
    is_running_text = gap & _IN_PARAGRAPH and (" " in before or " " in after)
    if gap & _UNLIKE_NEIGHBOURS and not is_running_text:
        return True
    if gap & (_LIKE_NEIGHBOURS | _UNLIKE_NEIGHBOURS):
        are_figures = left.isdigit() and min(len(before), len(after)) > 3
        return (
            are_figures
            or left.isdigit() != right.isdigit()
            or right.isupper()
            or not (left + right).isalnum()
        )
    return left.islower() and right.isupper()
