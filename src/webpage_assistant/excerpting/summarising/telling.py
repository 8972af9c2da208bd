"""How telling each sentence of a page is."""

import re

import numpy as np

from webpage_assistant.excerpting.dividing.passages import Kind
from webpage_assistant.excerpting.dividing.sentences import Sentence
from webpage_assistant.excerpting.matching.terms import text_terms

_KIND_WEIGHTS = {Kind.PROSE: 1.0, Kind.LIST: 0.7, Kind.TABLE: 0.5, Kind.CODE: 0.3}
_PARAGRAPH_START_WEIGHT = 1.5
_SECTION_START_WEIGHT = 1.4
# Questions, captions, labelled values and lines that lead up to something say little by themselves.
_FRAGMENT_WEIGHT = 0.45
_STATEMENT = re.compile(r"""(?![^:]{,25}: ).*[.!。！।]["”’')*」]{,3}\Z""", re.S)
_PAGE_WEIGHT = 0.25
# So that a few words do not outscore a whole sentence.
_LENGTH_ALLOWANCE = 100


def telling_scores(text: str, sentences: list[Sentence], sections: list[int]) -> list[float]:
    """A sentence tells if its words recur in its section, and more so if it opens a paragraph."""
    if not sentences:
        return []
    texts = [text[each.piece.start : each.piece.end].strip() for each in sentences]
    lengths = np.array([len(each) + 1 for each in texts])
    hashes, places = text_terms("\n".join(texts))
    holders = np.cumsum(lengths).searchsorted(places, side="right")
    # Each term once a sentence, whatever a page repeats.
    pairs = np.unique(hashes.astype(np.int64) * len(texts) + holders)
    holders = pairs % len(texts)
    _, terms, on_page = np.unique(pairs // len(texts), return_inverse=True, return_counts=True)
    section_numbers = np.unique(sections, return_inverse=True)[1]
    _, cells, in_section = np.unique(
        terms * len(texts) + section_numbers[holders], return_inverse=True, return_counts=True
    )
    rarity = np.log((len(texts) + 1) / on_page)[terms]
    worth = rarity * (np.log(in_section[cells]) + _PAGE_WEIGHT * np.log(on_page[terms]))
    centrality = np.bincount(holders, worth, len(texts)) / (lengths + _LENGTH_ALLOWANCE)
    centrality = np.sqrt(centrality / (centrality.max() or 1) + 0.01)

    scores, said, opened = [], set(), set()
    for sentence, words, section, score in zip(sentences, texts, sections, centrality.tolist(), strict=True):
        score *= _KIND_WEIGHTS.get(sentence.kind, 1)
        if sentence.starts_paragraph:
            score *= _PARAGRAPH_START_WEIGHT
        if not _STATEMENT.match(words) or words[0].islower():
            score *= _FRAGMENT_WEIGHT
        elif sentence.kind == Kind.PROSE and section not in opened:
            opened.add(section)
            score *= _SECTION_START_WEIGHT
        scores.append(0 if words in said else score)
        said.add(words)
    return scores
