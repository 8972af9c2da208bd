"""Chooses the pieces of side text that go with a page's main text."""

import re

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.catalogue.page_labels import SIDE_TEXT_HEADING, SIDE_TEXT_LEFT_OUT
from webpage_assistant.excerpting.matching.request_words import FILLER_PHRASES, FILLER_WORDS, OVERVIEW_STEMS
from webpage_assistant.excerpting.matching.terms import text_terms
from webpage_assistant.excerpting.side_topics import PAGE_FACTS, SECTION_TOPICS, SITE_FACTS
from webpage_assistant.results import Page, SideText
from webpage_assistant.text.scripts import UNSPACED_LETTERS

# In bytes, which follow tokens better than characters do.
_USUAL_SIZE = 1500
_SIZE_WITH_BEST_MATCHES = 2400
_SIZE_WITH_SECTION = 8000
# Without a question, with one, and with one of which the main text has no word.
_LEAST_SCORE_UNASKED, _LEAST_SCORE, _LEAST_SCORE_UNANSWERED = 0.5, 0.15, 0.08
_SOME_MATCH = 0.1
_CLEAR_MATCH = 0.6
# Of the best one.
_BEST_MATCHES = 0.6
_MAX_QUESTION_CHARACTERS = 1000
_MAX_WORDS = 60
_MAX_TERMS_OF_A_WORD = 12
_COMPARED_MAIN_TEXT = 50_000
_FILLERS = frozenset(FILLER_WORDS)
_OVERVIEW_STEMS = tuple(OVERVIEW_STEMS)
_FILLER_PHRASE = re.compile("|".join(FILLER_PHRASES))
# Without spaces to go by, every two signs count as a word.
_WORD = re.compile(rf"(?=([{UNSPACED_LETTERS}]{{2}}))|([^\s{UNSPACED_LETTERS}!-/:-@\[-`’“”]+)")

Scores = NDArray[np.float64]
_Topics = tuple[tuple[re.Pattern[str], re.Pattern[str]], ...]


def side_text_for(page: Page, question: str, room: int) -> str:
    """At most `room` characters, under a line that says what they are. Empty if nothing is worth it."""
    pieces, question = page.side_text, question[:_MAX_QUESTION_CHARACTERS].lower()
    if not pieces:
        return ""
    worth = np.array([piece.worth for piece in pieces])
    main_text = page.markdown[:_COMPARED_MAIN_TEXT].lower()
    words = {word: word in main_text for word in _telling_words(question)}
    match = _word_match(pieces, words)
    score = worth + match + 0.5 * _fact_match(pieces, question, SITE_FACTS)
    score += _fact_match(pieces, question, PAGE_FACTS) * (0.15 + 2 * worth)
    sizes = np.array([len(piece.text.encode(errors="replace")) + 3 for piece in pieces])
    wanted = _in_asked_section(pieces, question)
    is_among_best = match >= max(_SOME_MATCH, match.max() * _BEST_MATCHES)
    allowance = np.where(is_among_best, _SIZE_WITH_BEST_MATCHES, _USUAL_SIZE)
    if match.max() >= _CLEAR_MATCH:
        allowance[match.argmax()] = _SIZE_WITH_SECTION
    least = _LEAST_SCORE if any(words.values()) else _LEAST_SCORE_UNANSWERED
    is_candidate = wanted | (score >= (least if words else _LEAST_SCORE_UNASKED))
    # An asked section is read from its start, after those of its pieces that match.
    rank = match + np.where(wanted, 0.4, (score - match) / (1 + sizes / 600))
    room -= len(SIDE_TEXT_HEADING) + (len(SIDE_TEXT_LEFT_OUT) + 8) * bool(wanted.any())
    chosen: list[int] = []
    spent = {True: 0, False: 0}
    for place in np.flatnonzero(is_candidate)[np.argsort(-rank[is_candidate], kind="stable")].tolist():
        piece, is_wanted = pieces[place], bool(wanted[place])
        limit = _SIZE_WITH_SECTION if is_wanted else allowance[place]
        length = len(piece.text) + len(piece.section) + 8
        if length <= room and spent[is_wanted] + sizes[place] <= limit:
            chosen.append(place)
            room -= length
            spent[is_wanted] += sizes[place] + len(piece.section) * (not is_wanted) // 2
    if not chosen:
        return ""
    left_out = int(wanted.sum() - wanted[chosen].sum())
    ending = f"\n\n{SIDE_TEXT_LEFT_OUT.format(count=left_out)}" if left_out else ""
    return _listed([pieces[place] for place in sorted(chosen)]) + ending


def _listed(pieces: list[SideText]) -> str:
    lines, section = [SIDE_TEXT_HEADING], ""
    for piece in pieces:
        if piece.section != section:
            section = piece.section
            lines.append(f"\n{section.rstrip(':')}:" if section else "")
        lines.append(f"\n{piece.text}\n" if "\n" in piece.text else f"- {piece.text}")
    return "\n".join(lines).rstrip()


def _telling_words(question: str) -> list[str]:
    found = (pair or word for pair, word in _WORD.findall(_FILLER_PHRASE.sub(" ", question)))
    words = (word for word in dict.fromkeys(found) if word not in _FILLERS and len(word) > 1)
    return [word for word in words if not word.startswith(_OVERVIEW_STEMS)][:_MAX_WORDS]


def _word_match(pieces: tuple[SideText, ...], words: dict[str, bool]) -> Scores:
    """By piece: about 1 if it has two of the rarer `words`. Each comes with whether the main text has it."""
    match = np.zeros(len(pieces))
    if not words:
        return match
    texts = [f"{piece.text} {piece.section} " for piece in pieces]
    lengths = np.array(list(map(len, texts)))
    terms, offsets = text_terms("".join(texts))
    asked = [np.unique(text_terms(word)[0])[:_MAX_TERMS_OF_A_WORD] for word in words]
    is_asked = np.isin(terms, np.concatenate(asked))
    terms, holders = terms[is_asked], np.cumsum(lengths).searchsorted(offsets[is_asked], side="right")
    for own, is_in_main_text in zip(asked, words.values(), strict=True):
        held = (np.bincount(holders[terms == term], minlength=len(texts)) > 0 for term in own)
        share = sum(held, np.zeros(len(texts))) / (len(own) or 1)
        has_word = np.where(share >= 0.5, share, 0)
        rarity = 1 / (1 + 0.35 * np.log(max(int(np.count_nonzero(has_word)) + is_in_main_text, 1)))
        # A word that the main text lacks is the likelier to lead to the answer.
        match += has_word * rarity * (0.3 if is_in_main_text else 0.6)
    match /= np.sqrt(max(len(words) / 5, 1)) * (1 + lengths / 2000)
    # A value follows its label, and an answer its question.
    near = np.convolve(match, [0.3, 0, 0.5, 0.25])[1 : len(match) + 1]
    return np.asarray(np.maximum(match, np.minimum(near, 0.7 * match.max())))


def _fact_match(pieces: tuple[SideText, ...], question: str, facts: _Topics) -> Scores:
    """By piece: whether it has the shape of what is asked for, such as a price or a telephone number."""
    shapes = [shape for asking, shape in facts if asking.search(question)]
    if not shapes:
        return np.zeros(len(pieces))
    texts = (f"{piece.text[:400]}\n{piece.section}" for piece in pieces)
    return np.array([any(shape.search(text) for shape in shapes) for text in texts], float)


def _in_asked_section(pieces: tuple[SideText, ...], question: str) -> NDArray[np.bool_]:
    headings = [heading for asking, heading in SECTION_TOPICS if asking.search(question)]
    sections = {piece.section for piece in pieces}
    asked = {section for section in sections if any(heading.search(section.lower()) for heading in headings)}
    return np.array([piece.section in asked for piece in pieces])
