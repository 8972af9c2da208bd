"""Counts and hashed words of many short texts at once, in any script."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cleaning.parsing.document import Indices, Numbers
from webpage_assistant.text.scripts import UNSPACED

WORD_BUCKETS = 1 << 16
_TEXTS_AT_ONCE = 512


class Glyph(IntEnum):
    OTHER = 0
    SPACE = 1
    DIGIT = 2
    COMMA = 3
    STOP = 4
    QUESTION = 5
    COLON = 6
    CURRENCY = 7
    LOWER = 8
    UPPER = 9
    UNSPACED = 10  # A letter of a script in which one sign says about as much as a syllable or a word.


@dataclass(frozen=True)
class HashedWords:
    glyphs: NDArray[np.int16]  # By text and `Glyph`: how many.
    ending: Indices  # By text: its last `Glyph`.
    # By word.
    text: NDArray[np.int32]
    bucket: NDArray[np.uint16]

    def word_sum(self, by_bucket: NDArray[np.generic]) -> Numbers:
        return np.bincount(self.text, by_bucket.take(self.bucket).astype(float), len(self.ending)) * 1.0

    @cached_property
    def word_count(self) -> Indices:
        return np.bincount(self.text, minlength=len(self.ending))


def hash_words(texts: list[str]) -> HashedWords:
    batches = []
    for first in range(0, max(len(texts), 1), _TEXTS_AT_ONCE):
        batches.append(_hash_words_batch(texts[first : first + _TEXTS_AT_ONCE], first))
    return HashedWords(*map(np.concatenate, zip(*batches, strict=True)))


def _hash_words_batch(texts: list[str], first: int) -> tuple[NDArray[np.generic], ...]:
    kinds, folded = _glyph_tables()
    sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + 1
    points = np.frombuffer(" ".join([*texts, ""]).encode("utf-32-le", "replace"), np.uint32)
    points = np.minimum(points, 0xFFFF).astype(np.intp)
    glyph = kinds.take(points)
    row = np.repeat(np.arange(len(texts)) * len(Glyph), sizes)
    counts = np.bincount(row + glyph, minlength=len(texts) * len(Glyph))

    # A word is a run of letters, cut at camelCase humps. Unspaced scripts give overlapping pairs.
    # Compared with an enum member instead of its value, numpy would widen the bytes first.
    is_letter = glyph >= Glyph.LOWER.value
    starts = is_letter.copy()
    is_hump = (glyph[1:] == Glyph.UPPER.value) & (glyph[:-1] == Glyph.LOWER.value)
    starts[1:] &= ~is_letter[:-1] | is_hump | (glyph[1:] == Glyph.UNSPACED.value)
    pairs = folded.take(points)
    pairs[1:] += pairs[:-1] * np.uint32(0x9E3779B1) * ~is_hump
    pairs *= is_letter
    pairs *= pairs >> 13
    at = np.flatnonzero(starts)
    buckets = np.add.reduceat(pairs, at, dtype=np.uint32) >> 16 if len(at) else at
    return (
        counts.reshape(-1, len(Glyph)).astype(np.int16),
        glyph[np.cumsum(sizes) - 2],
        (row[at] // len(Glyph) + first).astype(np.int32),
        buckets.astype(np.uint16),
    )


@cache
def _glyph_tables() -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """By code point: its `Glyph`, and for a letter a scrambled number that ignores case."""
    by_category = {"Lu": Glyph.UPPER, "Nd": Glyph.DIGIT, "Sc": Glyph.CURRENCY, "Zs": Glyph.SPACE}
    by_category |= dict.fromkeys(("Ll", "Lo", "Mn", "Mc"), Glyph.LOWER)
    kinds = np.zeros(0x10000, np.uint8)
    alphabets = list(map(chr, range(0x2100)))
    kinds[: len(alphabets)] = [by_category.get(name, 0) for name in map(category, alphabets)]
    for first, last in UNSPACED:
        kinds[first : last + 1] = Glyph.UNSPACED
    marks = {Glyph.COMMA: ",;،؛、，；", Glyph.STOP: ".!。！।۔։።", Glyph.QUESTION: "?？؟", Glyph.COLON: ":："}
    for glyph, signs in marks.items():
        kinds[list(map(ord, signs))] = glyph
    folded = np.arange(0x10000, dtype=np.uint32)
    capitals = np.flatnonzero(kinds == Glyph.UPPER)
    folded[capitals] = [ord(chr(point).lower()[0]) for point in capitals.tolist()]
    folded *= np.uint32(0x85EBCA6B)
    folded ^= folded >> 15
    return kinds, folded * (kinds >= Glyph.LOWER)
