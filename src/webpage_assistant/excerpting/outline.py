"""A page prepared for excerpts of one size, and which of its passages a question points at."""

import re
from bisect import bisect_right
from functools import cached_property
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cache import BoundedCache
from webpage_assistant.excerpting.passages import Passage, split_passages
from webpage_assistant.excerpting.ranking import TermIndex, rarity
from webpage_assistant.excerpting.request_words import (
    FILLER_PHRASES,
    FILLER_WORDS,
    WHOLE_PAGE_PHRASES,
    WHOLE_PAGE_STEMS,
)
from webpage_assistant.excerpting.terms import text_terms
from webpage_assistant.results import Layout, Page

# Body text scores below 1 for a term, however often it holds it; a heading scores more than that.
_HEADING_WEIGHT = 1.2
_OUTER_HEADING_WEIGHT = 0.5
# In a heading, a word's first four letters stand for all of it: "Prices" answers "pricing" in full.
_STEM_WEIGHT = 4
_FILLER_WEIGHT = 0.3
_WEAKEST_MATCH = 0.1
# "Summarise this for my team" shares a few letters with many passages, so it must match more closely.
_WEAKEST_MATCH_IN_A_GENERAL_REQUEST = 0.6
_FEWEST_TERMS_IN_A_GENERAL_REQUEST = 5
_QUESTION_LENGTH = 1000
_OUTLINE_BYTES_PER_CHARACTER = 16

_QUESTION_WORD = re.compile(r"tl;dr|[^\s!-/:-@\[-`{-~¡¿’،؟।。，？！]+")
_WHOLE_PAGE_PHRASE = re.compile("|".join(WHOLE_PAGE_PHRASES))
_REQUEST_PHRASE = re.compile("|".join(WHOLE_PAGE_PHRASES + FILLER_PHRASES))
_WHOLE_PAGE_STEM_TUPLE = tuple(WHOLE_PAGE_STEMS)
_FILLER_WORD_SET = frozenset(FILLER_WORDS)
_HEADING_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")


class Outline:
    def __init__(self, text: str, is_markup: bool, room: int) -> None:
        self.text = text
        self.room = room
        self.passages = split_passages(text, is_markup=is_markup, room=room)
        self._starts = [passage.start for passage in self.passages]
        self.headings = list(dict.fromkeys(h for passage in self.passages for h in passage.headings))

    @cached_property
    def parts(self) -> list[range]:
        """Runs of passages that each fill the room."""
        parts, first = [], 0
        for index, passage in enumerate(self.passages):
            head = self.passages[first]
            if len(head.before) + passage.end - head.start + len(passage.after) > self.room:
                parts.append(range(first, index))
                first = index
        return [*parts, range(first, len(self.passages))]

    def passage_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def part_at(self, offset: int) -> int:
        return bisect_right(self.parts, self.passage_at(offset), key=lambda part: part.start)

    def matches(self, question: str) -> list[int]:
        """The passages that the question points at, best first. None for a general request."""
        if len(question) > _QUESTION_LENGTH:
            question = f"{question[: _QUESTION_LENGTH // 2]} {question[-_QUESTION_LENGTH // 2 :]}"
        subject, is_general = _subject_of(question.lower())
        if not subject:
            return []
        subject_terms, stems = _terms_in(subject), _stem_terms(subject)
        scores, subject_hits = np.zeros(len(self.passages)), np.zeros(len(self.passages))
        for term in sorted(subject_terms | _terms_in(question)):
            counts, in_headings = self._body_index.counts(term), self._heading_weights(term)
            weight = rarity(counts + (in_headings > 0)) * (1 if term in subject_terms else _FILLER_WEIGHT)
            scores += weight * (
                self._body_index.saturated(counts) + in_headings * (_STEM_WEIGHT if term in stems else 1)
            )
            if term in subject_terms:
                subject_hits += (counts > 0) + 2.5 * in_headings
        scores[subject_hits < (_FEWEST_TERMS_IN_A_GENERAL_REQUEST if is_general else 1)] = 0
        weakest = scores.max() * (_WEAKEST_MATCH_IN_A_GENERAL_REQUEST if is_general else _WEAKEST_MATCH)
        best_first = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > weakest)]
        return list(best_first.tolist())

    def under_fragment(self, fragment: str, anchors: tuple[tuple[str, int], ...]) -> list[int]:
        """The section that a link's `#fragment` names, or the text that it quotes."""
        name, _, quoted = fragment.partition(":~:text=")
        if quoted:
            return self.matches(unquote(quoted))[:3]
        name = unquote(name)
        offsets = [offset for anchor, offset in anchors if anchor == name]
        if name and not offsets:
            offsets = [heading.start for heading in self.headings if _slug(heading.text) == _slug(name)]
        if not offsets:
            return []
        first = self.passage_at(offsets[0])
        section = self.passages[first].headings[-1:]
        return [
            index
            for index, passage in enumerate(self.passages[first:], first)
            if not section or section[0] in passage.headings
        ]

    @cached_property
    def _body_index(self) -> TermIndex:
        return TermIndex(self.text, self._starts)

    @cached_property
    def _heading_index(self) -> tuple[TermIndex, NDArray[np.intp]]:
        """The headings' terms, and each passage's headings by number, innermost first (0 for none)."""
        lines = ["\n", *(f"{plain_heading(heading.text)}\n" for heading in self.headings)]
        numbers = {heading: number for number, heading in enumerate(self.headings, 1)}
        paths = [([numbers[h] for h in reversed(p.headings)] + [0, 0, 0])[:3] for p in self.passages]
        starts = np.cumsum([0, *map(len, lines[:-1])]).tolist()
        return TermIndex("".join(lines), starts), np.array(paths, dtype=np.intp).T

    def _heading_weights(self, term: int) -> NDArray[np.float64]:
        index, paths = self._heading_index
        holds_term = (index.counts(term) > 0)[paths]
        return np.where(
            holds_term[0], _HEADING_WEIGHT, _OUTER_HEADING_WEIGHT * (holds_term[1] | holds_term[2])
        )


_outlines: BoundedCache[Outline] = BoundedCache(max_bytes=32 * 1024 * 1024, max_age=3600)


def outline_of(page: Page, room: int) -> Outline:
    key = (page.markdown, page.layout == Layout.MARKDOWN, room)
    outline = _outlines.get(key)
    if outline is None:
        outline = Outline(*key)
        _outlines.put(key, outline, _OUTLINE_BYTES_PER_CHARACTER * len(page.markdown))
    return outline


def plain_heading(text: str) -> str:
    return _HEADING_LINK_TARGET.sub("", text).replace("[", "")


def heading_above(passage: Passage) -> str:
    """The heading line to repeat when a passage is shown without the start of its section."""
    heading = passage.headings[-1] if passage.headings else None
    return f"{'#' * heading.level} {heading.text}\n\n" if heading and heading.start < passage.start else ""


def _terms_in(text: str) -> set[int]:
    return set(text_terms(text)[0].tolist())


def _stem_terms(subject: str) -> set[int]:
    words = [word for word in subject.split() if len(word) > 4]
    return _terms_in(" ".join(word[:4] for word in words)) - _terms_in(" ".join(word[:3] for word in words))


def _subject_of(question: str) -> tuple[str, bool]:
    """The question less its request words, and whether those ask for the page as a whole."""
    words = _QUESTION_WORD.findall(_REQUEST_PHRASE.sub(" ", question))
    specific = [word for word in words if not word.startswith(_WHOLE_PAGE_STEM_TUPLE)]
    is_general = len(specific) < len(words) or bool(_WHOLE_PAGE_PHRASE.search(question))
    return " ".join(word for word in specific if word not in _FILLER_WORD_SET), is_general


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "", plain_heading(text)).casefold()
