"""Scores passages against a query with BM25."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cache import BoundedCache
from webpage_assistant.excerpting.dividing.outline import Outline, plain_heading
from webpage_assistant.excerpting.matching.request import Request
from webpage_assistant.excerpting.matching.terms import text_terms
from webpage_assistant.text.scripts import UNSPACED_LETTERS

Scores = NDArray[np.float64]

_SATURATION = 0.9
_LENGTH_PENALTY = 0.75
# Body text scores below 1 for a term, however often it holds it. A heading adds to that.
_HEADING_WEIGHT = 0.5
_OUTER_HEADING_WEIGHT = 0.35
# In a heading, a word's first four letters stand for all of it: "Prices" answers "pricing". This extra
# weight is shared among the keywords, as a request of few words more often names a topic.
_STEM_WEIGHT = 7
_FILLER_WEIGHT = 0.3
_ROOM_FOR_A_NEIGHBOUR = 1600
_NEIGHBOUR_WEIGHTS = (0.1, 0.08, 0.06)
# Text is indexed in slices, which bounds memory.
_INDEX_SLICE = 250_000
_MOST_CELLS = 500_000
_INDEX_BYTES_PER_CHARACTER = 12
_UNSPACED_RUN = re.compile(f"[{UNSPACED_LETTERS}]+")
_CACHE_BYTES = 10 * 1024 * 1024


class TermIndex:
    """Where each term of a text stands."""

    def __init__(self, text: str, only: NDArray[np.uint32] | None = None) -> None:
        slices = []
        for offset in range(0, len(text) or 1, _INDEX_SLICE):
            terms, places = text_terms(text[offset : offset + _INDEX_SLICE])
            if only is not None:
                wanted = np.isin(terms, only)
                terms, places = terms[wanted], places[wanted]
            slices.append(terms.astype(np.uint64) << np.uint64(32) | (places + offset).astype(np.uint64))
        self._postings = np.sort(np.concatenate(slices))

    def counts(self, terms: NDArray[np.uint32], starts: NDArray[np.intp]) -> NDArray[np.intp]:
        """For each term, how often it stands in each of the spans that begin at `starts`."""
        bounds = terms.astype(np.uint64)[:, None] << np.uint64(32) | np.append(starts, 2**32 - 1).astype(
            np.uint64
        )
        return np.asarray(np.diff(self._postings.searchsorted(bounds)), dtype=np.intp)


_indexes: BoundedCache[TermIndex] = BoundedCache(_CACHE_BYTES, max_age=3600)


def index_for(text: str, requests: Iterable[Request]) -> TermIndex:
    """A text too long for the cache is indexed for these requests alone."""
    size = _INDEX_BYTES_PER_CHARACTER * len(text)
    if size > _CACHE_BYTES // 2:
        return TermIndex(text, text_terms(" ".join(word for each in requests for word in each.words))[0])
    index = _indexes.get(text) or TermIndex(text)
    _indexes.put(text, index, size)
    return index


@dataclass(frozen=True)
class Match:
    scores: Scores
    # From 0 to 1, for each passage: how much of the request's keywords it holds, rare ones counting more.
    coverage: Scores


class Ranker:
    def __init__(self, outline: Outline, index: TermIndex) -> None:
        self._index = index
        self._starts = np.array(outline.starts, dtype=np.intp)
        lengths = np.diff(self._starts, append=len(outline.text))
        self._damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * lengths / lengths.mean())
        lines = ["\n", *(f"{plain_heading(heading.text)}\n" for heading in outline.headings)]
        self._heading_index = TermIndex("".join(lines))
        self._heading_starts = np.cumsum([0, *map(len, lines[:-1])])
        # Each passage's headings by number, innermost first (0 for none).
        numbers = {heading.start: number for number, heading in enumerate(outline.headings, 1)}
        paths = [
            ([numbers[label.start] for label in reversed(passage.labels) if label.level] + [0, 0, 0])[:3]
            for passage in outline.passages
        ]
        self._paths = np.array(paths, dtype=np.intp).T

    def match(self, request: Request) -> Match:
        terms, weights, is_key, is_stem = _weighed_terms(request)
        scores, held, total = np.zeros(len(self._starts)), np.zeros(len(self._starts)), 0.0
        step = _MOST_CELLS // max(len(self._starts), len(self._heading_starts)) + 1
        for some in (slice(first, first + step) for first in range(0, len(terms), step)):
            counts, in_headings = (
                self._index.counts(terms[some], self._starts),
                self._in_headings(terms[some]),
            )
            holds = (counts > 0) | (in_headings > 0)
            holders = holds.sum(axis=1)
            # Inverse document frequency, in the form that stays positive for a term that is everywhere.
            worth = weights[some] * np.log1p((len(self._starts) - holders + 0.5) / (holders + 0.5))
            in_headings *= 1 + is_stem[some, None] * _STEM_WEIGHT / len(request.keywords)
            scores += np.einsum("t,tp->p", worth, counts / (counts + self._damping) + in_headings)
            held += np.einsum("t,tp->p", worth * is_key[some], holds)
            total += worth[is_key[some]].sum()
        coverage = held / (total or 1)
        return Match(np.where(held > 0, scores, 0), coverage)

    def _in_headings(self, terms: NDArray[np.uint32]) -> Scores:
        holds = self._heading_index.counts(terms, self._heading_starts) > 0
        inner, middle, outer = (holds[:, numbers] for numbers in self._paths)
        return np.where(inner, _HEADING_WEIGHT, _OUTER_HEADING_WEIGHT * (middle | outer))


def best_first(scores: Scores, weakest: float = 0) -> list[int]:
    """The passages that score more than the share `weakest` of the best."""
    count = np.count_nonzero(scores > scores.max() * weakest)
    return list(np.argsort(-scores, kind="stable")[:count].tolist())


def with_neighbours(scores: Scores, room: int) -> Scores:
    """An answer often stands near the words that lead to it."""
    lent = np.zeros(len(scores))
    for distance, weight in enumerate(_NEIGHBOUR_WEIGHTS[: max(room // _ROOM_FOR_A_NEIGHBOUR, 1)], 1):
        np.maximum(lent[distance:], weight * scores[:-distance], out=lent[distance:])
        np.maximum(lent[:-distance], weight * scores[distance:], out=lent[:-distance])
    return scores + lent


def _weighed_terms(
    request: Request,
) -> tuple[NDArray[np.uint32], Scores, NDArray[np.bool_], NDArray[np.bool_]]:
    """Its terms, their weights, whether each is of a keyword, and whether it starts one."""
    text = " ".join(request.words)
    terms, places = text_terms(text)
    word_starts = np.cumsum([0, *(len(word) + 1 for word in request.words[:-1])])
    words = word_starts.searchsorted(places, side="right") - 1
    keywords = set(request.keywords)
    is_key = np.array([word in keywords for word in request.words])[words]
    # Where a script has no spaces, the page does not show where a word starts and ends.
    is_key &= np.isin(terms, text_terms(_UNSPACED_RUN.sub(r"ぁぁ\g<0>ぁぁ", text))[0])
    weights = np.where(is_key, 1, _FILLER_WEIGHT)
    long = [word for word in keywords if len(word) > 4]
    four, three = (text_terms(" ".join(word[:length] for word in long))[0] for length in (4, 3))
    stems = np.setdiff1d(four, three)
    order = np.argsort(-weights, kind="stable")
    kept = order[np.unique(terms[order], return_index=True)[1]]
    return terms[kept], weights[kept], is_key[kept], np.isin(terms[kept], stems)
