"""What a follow-up stores of its pages. Whole, they would make a long chat too heavy to open."""

import re

from webpage_assistant.excerpting.support import passages_behind

STORED_BYTES = 10_000
_OPENING_CHARACTERS = 200
_FEWEST_CHARACTERS = 300
_CITATION = re.compile(r"\[(\d[\d,\s]{0,40})\]")
_SENTENCE_END = re.compile(r"(?<=[.!?。！？])\s++(?!\[\d)|\n")


def opening_of(text: str) -> str:
    return text if len(text) <= _OPENING_CHARACTERS else f"{text[:_OPENING_CHARACTERS]} […]"


def abridged(texts: dict[int, str], answer: str, words: list[str]) -> dict[int, str]:
    """By citation number: what the answer rests on. Of a page that it does not cite, the opening."""
    claims = _claims(answer, list(texts))
    stored = {number: opening_of(text) for number, text in texts.items() if number not in claims}
    room = STORED_BYTES - sum(len(text.encode()) for text in stored.values())
    cited = sorted(claims, key=lambda number: len(texts[number]))
    for position, number in enumerate(cited):
        text = texts[number]
        limit = room // (len(cited) - position) * len(text) // max(len(text.encode()), 1)
        stored[number] = passages_behind(text, claims[number] + words, max(limit, _FEWEST_CHARACTERS))
        room -= len(stored[number].encode())
    return stored


def _claims(answer: str, numbers: list[int]) -> dict[int, list[str]]:
    """A mark stands for its line, its own sentence first. An answer with no marks may rest on any page."""
    if not _CITATION.search(answer):
        return dict.fromkeys(numbers, _sentences(answer))
    claims: dict[int, list[str]] = {}
    for text in (*_sentences(answer), *answer.split("\n")):
        for number in {
            int(digits) for marks in _CITATION.findall(text) for digits in re.findall(r"\d+", marks)
        }:
            claims.setdefault(number, []).extend(_sentences(_CITATION.sub("", text)))
    return {number: list(dict.fromkeys(claims[number])) for number in numbers if number in claims}


def _sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]
