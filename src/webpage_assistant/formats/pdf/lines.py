"""Joins a page's runs of text into lines, in the order in which the page draws them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from webpage_assistant.formats.pdf.content import WORD_GAP, Run
from webpage_assistant.formats.pdf.fonts import RIGHT_TO_LEFT, RIGHT_TO_LEFT_LETTER
from webpage_assistant.text.characters import strip_invisible

COLUMN_MARK = " | "
# As shares of the font size.
_COLUMN_GAP = 1.5
_NUMBERS_GAP = 0.55  # Less may stand within a number, as in 1 200.
_WIDEST_LETTER_SPACING = 0.5
_LINE_SHIFT = 0.6
_RAISED = 0.2
_OVERPRINT = 0.1
_OVERHANG = 0.5
_LONGEST_GAP_IN_CODE = 40

# TeX draws an accent, steps back, and draws the letter.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
# Ligatures, shaped Arabic letters, and radicals that stand for the characters they look like.
_SHAPED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_NON_JOINER = "\u200c"
# Arabic letters in a shape that joins the next one. What parts them from it is a stretch.
_JOINING = "".join(
    letter
    for letter in map(chr, range(0xFB50, 0xFEFD))
    if unicodedata.decomposition(letter).startswith(("<initial>", "<medial>"))
)
_GAP_IN_A_WORD = re.compile(
    rf"(?<=[{_JOINING}])[ |{_NON_JOINER}]++(?=[{RIGHT_TO_LEFT}])|(?<=\u0640){_NON_JOINER}++"
)
_LEADER = re.compile(r"(?:[.·] ?){6,}+")
_LEFT_TO_RIGHT = rf"[^\W{RIGHT_TO_LEFT}]"
_LEFT_TO_RIGHT_STRETCH = re.compile(rf"{_LEFT_TO_RIGHT}(?:[^\w{RIGHT_TO_LEFT}]{{0,3}}+{_LEFT_TO_RIGHT})*+")
_RIGHT_TO_LEFT_STRETCH = re.compile(rf"[{RIGHT_TO_LEFT}](?:[^\w{RIGHT_TO_LEFT}]{{0,3}}+[{RIGHT_TO_LEFT}])*+")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    start: float
    end: float
    baseline: float
    size: float
    degrees: int
    is_code: bool


def lines_of(runs: list[Run]) -> list[Line]:
    return [line for group in _on_one_line(runs) if (line := _line(group)).text.strip()]


def _on_one_line(runs: list[Run]) -> Iterator[list[Run]]:
    group: list[Run] = []
    for run in runs:
        if not group:
            tallest = run
        elif run.degrees != tallest.degrees or (
            abs(run.baseline - tallest.baseline) > _LINE_SHIFT * max(run.size, tallest.size)
        ):
            yield group
            group, tallest = [], run
        elif run.text == group[-1].text and abs(run.start - group[-1].start) < _OVERPRINT * run.size:
            continue  # Drawn twice, to look bold.
        elif run.size > tallest.size:
            tallest = run
        group.append(run)
    if group:
        yield group


def _line(runs: list[Run]) -> Line:
    has_right_to_left = RIGHT_TO_LEFT_LETTER.search("".join([run.text for run in runs]))
    if has_right_to_left:
        runs = _from_left_to_right(runs)
    # East Asian fonts have a fixed width in prose too.
    is_code = all(run.is_monospaced for run in runs) and runs[0].text < "\u3000"
    texts, reach = [runs[0].text], runs[0].end
    spacing = _letter_spacing(runs)
    for before, run in pairwise(runs):
        gap = (run.start - reach) / max(run.size, before.size)
        # A vowel sign is drawn over its letter, and takes no room.
        reach = max(reach, run.end) if has_right_to_left or run.end == run.start else run.end
        if gap < -WORD_GAP and (accent := _ACCENTS.get(texts[-1][-1:])):
            letter = unicodedata.normalize("NFC", run.text[:1].replace("ı", "i") + accent)
            texts[-1] = texts[-1][:-1] + letter + run.text[1:]
        else:
            if has_right_to_left and gap < -WORD_GAP and texts[-1].endswith(" "):
                texts[-1] = texts[-1][:-1] + _NON_JOINER  # It is drawn as a space, and then drawn over.
            texts += [_between(before, run, gap - spacing, is_code), run.text]
    text = "".join(texts).replace("\n", " ").rstrip()
    if has_right_to_left:
        text = _GAP_IN_A_WORD.sub("", _in_reading_order(text))
    text = _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), text)
    text = strip_invisible(text[:-1] + text[-1:].replace("\xad", "-"))
    if not is_code:
        text = " ".join(_LEADER.sub(" … ", text).split())
    longest = max(runs, key=lambda run: len(run.text))
    start, end = min(run.start for run in runs), max(run.end for run in runs)
    return Line(text, start, end, longest.baseline, longest.size, longest.degrees, is_code)


def _from_left_to_right(runs: list[Run]) -> list[Run]:
    """A vowel sign or a joiner goes to the left end of its letter, wherever it stands over it."""
    letters: list[Run] = []
    signs: list[tuple[Run, int]] = []
    for run in runs:
        if all(sign == _NON_JOINER or unicodedata.category(sign) == "Mn" for sign in run.text):
            signs.append((run, len(letters)))
        else:
            letters.append(run)
    placed = []
    for sign, following in signs:
        # Its letter is drawn after it, except by programs that draw from right to left.
        near = letters[max(following - 1, 0) : following + 1]
        near = near[1:] if near[1:] and near[0].start < near[1].start else near
        letter = next((run for run in near if run.start - _OVERHANG * run.size < sign.start < run.end), sign)
        placed.append(letter._replace(text=sign.text, end=letter.start))
    return sorted(placed + letters, key=lambda run: run.start)


def _letter_spacing(runs: list[Run]) -> float:
    """The gap between all letters of a spaced-out line, which parts no words."""
    if len(runs) < 5 or sum(len(run.text) == 1 and run.text.isalpha() for run in runs) < 0.7 * len(runs):
        return 0
    usual = median((run.start - before.end) / run.size for before, run in pairwise(runs))
    return usual if 0 < usual < _WIDEST_LETTER_SPACING else 0


def _between(before: Run, run: Run, gap: float, is_code: bool) -> str:
    if gap > WORD_GAP and is_code:
        return " " * max(1, round(min(gap / 0.55, _LONGEST_GAP_IN_CODE)))
    parts_numbers = before.text[-1].isdigit() and run.text[0].isdigit()
    if gap > (_NUMBERS_GAP if parts_numbers else _COLUMN_GAP):
        return COLUMN_MARK
    if gap > WORD_GAP or gap < -1:
        return " "
    is_raised = run.baseline - before.baseline > _RAISED * before.size and run.size < 0.9 * before.size
    # Or else ten to the sixth would read as 106.
    return "^" if is_raised and (before.text[-1:].isdigit() or not run.text[:1].isalpha()) else ""


def _in_reading_order(drawn: str) -> str:
    if 2 * len(RIGHT_TO_LEFT_LETTER.findall(drawn)) < sum(map(str.isalpha, drawn)):
        return _RIGHT_TO_LEFT_STRETCH.sub(lambda stretch: stretch[0][::-1], drawn)
    text = _LEFT_TO_RIGHT_STRETCH.sub(lambda stretch: stretch[0][::-1], drawn[::-1])
    # Some fonts name a bracket by its shape, others by its meaning.
    return text.translate({40: 41, 41: 40}) if 0 <= text.find(")") < text.find("(") else text
