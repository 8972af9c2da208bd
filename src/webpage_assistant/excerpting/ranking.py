"""Scores passages against a question with BM25."""

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.excerpting.terms import text_terms

_SATURATION = 0.9
_LENGTH_PENALTY = 0.6
# Text is indexed in slices, which bounds memory and the time that any one call holds the interpreter.
_INDEX_SLICE = 250_000
_PASSAGE_BITS = np.uint64(32)


class TermIndex:
    def __init__(self, text: str, starts: list[int]) -> None:
        """Indexes the spans of `text` that begin at `starts`."""
        lengths = np.diff([*starts, len(text)])
        self._damping = _SATURATION * (
            1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths / max(len(text) / len(starts), 1)
        )
        span_at = np.repeat(np.arange(len(starts), dtype=np.uint32), lengths)
        self._postings = []
        for offset in range(0, len(text), _INDEX_SLICE):
            terms, places = text_terms(text[offset : offset + _INDEX_SLICE])
            self._postings.append(
                np.sort(terms.astype(np.uint64) << _PASSAGE_BITS | span_at[offset + places])
            )

    def counts(self, term: int) -> NDArray[np.intp]:
        """How often a term stands in each span."""
        bounds = np.array([term << 32, term << 32 | 0xFFFFFFFF], dtype=np.uint64)
        spans = [postings[slice(*postings.searchsorted(bounds))] - bounds[0] for postings in self._postings]
        return np.bincount(np.concatenate(spans).astype(np.intp), minlength=len(self._damping))

    def saturated(self, counts: NDArray[np.intp]) -> NDArray[np.float64]:
        return np.asarray(counts / (counts + self._damping), dtype=np.float64)


def rarity(counts: NDArray[np.intp]) -> float:
    """Inverse document frequency, in the form that stays positive for a term that is everywhere."""
    holders = np.count_nonzero(counts)
    return float(np.log1p((len(counts) - holders + 0.5) / (holders + 0.5)))
