"""Turns text in any script into terms to match: short runs of letters.

Runs of letters need no dictionary, stemmer or word splitter. "pricing" and "Prices" share "pric";
the same goes for Russian endings, Arabic prefixes, German compounds and Thai, which has no spaces.
"""

import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.text.scripts import EAST_ASIAN, HAN, SOUTH_EAST_ASIAN

_TERM_GAP = ord(" ")
_DEFAULT_RUN = 4
# (first, last, run length): scripts in which fewer letters say as much.
_SCRIPT_RUNS = (
    (0x0590, 0x06FF, 3),  # Hebrew, Arabic
    *((*script, 3) for script in SOUTH_EAST_ASIAN),
    *((*script, 2) for script in EAST_ASIAN),
)
# Accents, Hebrew and Arabic vowel points, the tatweel and the nukta are written or not at will.
_OPTIONAL_MARKS = ((0x0300, 0x036F), (0x0591, 0x05C7), (0x064B, 0x0670), (0x0640, 0x0640), (0x093C, 0x093C))
_SPELLING_VARIANTS = {"ى": "ي", "ة": "ه", "ँ": "ं", "ı": "i"}
_TERM_MULTIPLIER = np.uint32(0x9E3779B1)


def text_terms(text: str) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The hash of every term, and its offset in `text`."""
    points = np.frombuffer(f" {text} ".encode("utf-32-le", "replace"), dtype=np.uint32)
    present = np.flatnonzero(np.bincount(points))
    table = np.zeros((2, present[-1] + 1), dtype=np.uint32)
    table[:, present] = np.array([_letter_and_run(point) for point in present.tolist()]).T
    letters = table[0][points]
    repeats_gap = np.concatenate(([False], (letters[1:] == _TERM_GAP) & (letters[:-1] == _TERM_GAP)))
    kept = np.flatnonzero((letters != 0) & ~repeats_gap)
    letters, runs = letters[kept], table[1][points[kept]]
    offsets = np.clip(kept - 1, 0, max(len(text) - 1, 0))

    # A run that starts at a gap marks the start of a word, and takes its length from that word.
    is_gap = letters == _TERM_GAP
    runs[:-1][is_gap[:-1]] = runs[1:][is_gap[:-1]]
    offsets[:-1][is_gap[:-1]] = offsets[1:][is_gap[:-1]]
    hashes = letters * _TERM_MULTIPLIER
    is_han = (letters >= HAN[0]) & (letters <= HAN[1])
    found = [(hashes[is_han], offsets[is_han])]
    in_one_word = np.ones(len(letters), dtype=bool)
    for length in range(2, _DEFAULT_RUN + 1):
        hashes = ((hashes ^ (hashes >> np.uint32(15)))[:-1] + letters[length - 1 :]) * _TERM_MULTIPLIER
        count = len(hashes)
        in_one_word = in_one_word[:count] & (length == 2 or ~is_gap[length - 2 : length - 2 + count])
        is_short_word = is_gap[:count] & is_gap[length - 1 :] & (runs[:count] > length)
        wanted = in_one_word & ((runs[:count] == length) | is_short_word)
        found.append((hashes[wanted], offsets[:count][wanted]))
    return np.concatenate([terms for terms, _ in found]), np.concatenate([places for _, places in found])


@lru_cache(maxsize=20_000)
def _letter_and_run(point: int) -> tuple[int, int]:
    """The letter that a character counts as (0 for none), and the length of the runs that it starts."""
    character = chr(point)
    if any(first <= point <= last for first, last in _OPTIONAL_MARKS):
        return 0, 0
    if unicodedata.category(character)[0] not in "LMN":
        return _TERM_GAP, 0
    run = next((run for first, last, run in _SCRIPT_RUNS if first <= point <= last), _DEFAULT_RUN)
    if character.isdecimal():
        character = str(unicodedata.decimal(character))
    elif run != 2:  # Taking Hangul or kana apart would lose the syllable.
        character = unicodedata.normalize("NFKD", character)[0].casefold()[0]
    return ord(_SPELLING_VARIANTS.get(character, character)), run
