"""From the lines of all pages to Markdown: less running heads, with headings, paragraphs and code."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from webpage_assistant.cleaning.writing.escaping import backticks_around, escape_inline
from webpage_assistant.formats.pdf.lines import COLUMN_MARK, Line
from webpage_assistant.text.characters import letters_of

_FEWEST_REPEATS = 3
_LONGEST_RUNNING_HEAD = 200
_MOST_HEADINGS_ON_A_PAGE = 100
# As multiples of the font size.
_SET_APART = 1.6
_NARROWEST_COLUMN = 12
_BLANK_LINE = 2.2
_RAGGED_EDGE = 6
_FIRST_LINE_INDENT = 3

_NUMBER = re.compile(r"\d{1,6}")
_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*+")
_BROKEN_WORD = re.compile(r"([^\W\d_]{1,40})[-‐]\Z")
_LIST_ITEM = re.compile(r"[•◦▪■●▶‣*–-]|\(?(?:\d{1,3}|[a-z])[.)] ")
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]{2}")
# What would pass for a heading, a page mark, a fence, a link or a tag. Other signs are best left as they are.
_MARKUP = re.compile(r"^(?=#{1,6}(?: |$)|\[Page |[-=]+$)|(?=```|~~~|<[A-Za-z!/])|(?<=\])(?=\()", re.M)


@dataclass(frozen=True)
class Heading:
    """An entry of the file's outline."""

    level: int
    title: str
    top: float | None


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops a first or last line that returns in the same place, but for a page number. One copy stays."""
    sizes = [line.size for lines in pages for line in lines]
    largest = 1.25 * median(sizes or [0])
    candidates = [
        [(line, set(_identities(line, number))) for line in _outermost(lines) if line.size <= largest]
        for number, lines in enumerate(pages)
    ]
    repeats = Counter(key for found in candidates for _, keys in found for key in keys)
    seen: set[Hashable] = set()
    kept = []
    for lines, found in zip(pages, candidates, strict=True):
        dropped = set()
        for line, keys in found:
            repeated = {key for key in keys if repeats[key] >= _FEWEST_REPEATS}
            if repeated & seen or (repeated and line.text.isdigit()):
                dropped.add(line)
            seen |= repeated
        kept.append([line for line in lines if line not in dropped] or lines)
    return kept


def _outermost(lines: list[Line]) -> Iterator[Line]:
    """The top and the bottom line, where a gap parts them from the rest, as it does not a table's header."""
    upright = sorted((line for line in lines if not line.degrees), key=lambda line: line.baseline)
    for ordered in (upright, upright[::-1]):
        edge = [line for line in ordered if abs(line.baseline - ordered[0].baseline) < 1]
        inner = ordered[len(edge) : len(edge) + 1]
        if inner and abs(inner[0].baseline - edge[0].baseline) > _SET_APART * edge[0].size:
            yield from (line for line in edge if len(line.text) <= _LONGEST_RUNNING_HEAD)


def _identities(line: Line, page_number: int) -> Iterator[Hashable]:
    """The line as it is, and with each of its numbers taken for one that counts the pages."""
    text, place = line.text, round(line.baseline)
    yield place, text
    for number in _NUMBER.finditer(text):
        yield place, text[: number.start()], int(number[0]) - page_number, text[number.end() :]


class Writer:
    def __init__(self, pages: list[list[Line]]) -> None:
        self._words = Counter(
            _WORD.findall("\n".join(line.text for lines in pages for line in lines).lower())
        )

    def blocks(self, lines: list[Line], headings: list[Heading]) -> Iterator[str]:
        position = 0
        for first, count, heading in sorted(_placed(headings, lines), key=lambda placed: placed[:2]):
            yield from self._paragraphs(lines[position:first])
            title = " ".join(line.text for line in lines[first : first + count]) or heading.title
            yield f"{'#' * min(heading.level, 6)} {escape_inline(title.replace(COLUMN_MARK, ' ').strip())}"
            position = max(position, first + count)
        yield from self._paragraphs(lines[position:])

    def _paragraphs(self, lines: list[Line]) -> Iterator[str]:
        steps = [step for above, line in pairwise(lines) if 0.9 < (step := _step(above, line)) < 2.6]
        usual = sorted(steps)[len(steps) // 4] if len(steps) > 3 else 1.3
        group: list[Line] = []
        for line in lines:
            if group and not _goes_on(group, line, usual):
                yield self._written(group)
                group = []
            group.append(line)
        if group:
            yield self._written(group)

    def _written(self, lines: list[Line]) -> str:
        if all(line.is_code for line in lines) and len(lines) > 1:
            left = min(line.start for line in lines)
            code = "".join(
                "\n" * (1 + (_step(above, line) > _BLANK_LINE)) + _indentation(line, left) + line.text
                for above, line in pairwise([lines[0], *lines])
            )
            fence = backticks_around(code, 3)
            return f"{fence}{code}\n{fence}"
        right = max(line.end for line in lines)
        texts = [lines[0].text.strip()]
        for above, line in pairwise(lines):
            text = line.text.strip()
            if broken := text[:1].isalpha() and _BROKEN_WORD.search(texts[-1][-41:]):
                texts[-1] = texts[-1][:-1] + "-" * self._keeps_hyphen(broken[1], text)
            elif not _wraps(above, line, right):
                texts.append("\n")
            elif not _UNSPACED.match(texts[-1][-1:] + text[:1]):
                texts.append(" ")
            texts.append(text)
        return _MARKUP.sub(r"\\", "".join(texts))

    def _keeps_hyphen(self, start: str, following: str) -> bool:
        """By how the file spells the word elsewhere."""
        end = _WORD.match(following)
        if not end or (following[0].isupper() and not start.isupper()):
            return True
        return self._words[f"{start}-{end[0]}".lower()] > self._words[f"{start}{end[0]}".lower()]


def _placed(headings: list[Heading], lines: list[Line]) -> Iterator[tuple[int, int, Heading]]:
    """The first line of each heading, and how many lines spell it: none, if the page words it otherwise."""
    letters = [letters_of(line.text) for line in lines] if headings else []
    taken: set[int] = set()
    for heading in headings[:_MOST_HEADINGS_ON_A_PAGE]:
        title, top = letters_of(heading.title), heading.top
        below = [n for n, line in enumerate(lines) if top is None or line.baseline <= top + line.size]
        spellings = (
            (first, count)
            for count in (1, 2, 3)
            for first in below
            if title
            and (spelt := "".join(letters[first : first + count])).endswith(title)
            # The page may put a number before the title.
            and len(spelt[: -len(title)].strip("0123456789")) <= 1
            and taken.isdisjoint(range(first, first + count))
        )
        first, count = next(spellings, (below[0] if below else len(lines), 0))
        taken.update(range(first, first + count))
        yield first, count, heading


def _step(above: Line, line: Line) -> float:
    return (above.baseline - line.baseline) / line.size


def _goes_on(group: list[Line], line: Line, usual_step: float) -> bool:
    above = group[-1]
    if above.degrees != line.degrees or not 0.8 < above.size / line.size < 1.25:
        return False
    if above.is_code and line.is_code:
        return 0 < _step(above, line) < 2.2 * usual_step
    if len(group) > 1 and above.is_code and group[-2].is_code:
        return False
    return bool(_BROKEN_WORD.search(above.text[-2:])) or 0 < _step(above, line) < 1.2 * usual_step


def _wraps(above: Line, line: Line, right: float) -> bool:
    """Whether the line above ended only because it was full."""
    is_full = (
        above.end > right - _RAGGED_EDGE * above.size and right - above.start > _NARROWEST_COLUMN * above.size
    )
    is_row = COLUMN_MARK in above.text or COLUMN_MARK in line.text or " … " in above.text
    starts_anew = _LIST_ITEM.match(line.text) or (line.text[0].isdigit() and above.text[-1].isdigit())
    is_outdented = above.start - line.start > _FIRST_LINE_INDENT * line.size
    return is_full and not (is_row or starts_anew or is_outdented) and not (above.is_code and line.is_code)


def _indentation(line: Line, left: float) -> str:
    letter_width = (line.end - line.start) / len(line.text)
    return " " * round(min((line.start - left) / letter_width, 80)) if letter_width > 0 else ""
