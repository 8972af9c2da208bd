"""Reads what a message asks of a page from its words alone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from webpage_assistant.excerpting.matching import request_words as known

_LONGEST_MESSAGE = 1000
_WORD = re.compile(r"tl;dr|[^\s!-/:-@\[-`{-~¡¿‘’“”„«»…–—،؟।。、，？！：「」]+")
_ALL_PHRASES = (
    *known.OVERVIEW_PHRASES,
    *known.VERBATIM_PHRASES,
    *known.CONTINUE_PHRASES,
    *known.PART_PHRASES,
    *known.LINK_PHRASES,
    *known.EVERY_PHRASES,
    *known.FILLER_PHRASES,
)
_PHRASE = re.compile("|".join(sorted(_ALL_PHRASES, key=len, reverse=True)))
_FILLERS = frozenset(known.FILLER_WORDS + known.FILLER_PHRASES + known.PART_WORDS + known.PART_PHRASES)
_OVERVIEW = (*known.OVERVIEW_STEMS, *known.OVERVIEW_PHRASES)
_VERBATIM = frozenset(known.VERBATIM_WORDS + known.VERBATIM_PHRASES)
_CONTINUE = frozenset(known.CONTINUE_WORDS + known.CONTINUE_PHRASES)
_NO_SUBJECT = _FILLERS | _CONTINUE | _VERBATIM
_LINKS = (*known.LINK_STEMS, *known.LINK_PHRASES)
_NUMBERS = r"(\d{1,7})(?: ?(?:[-–]|to|bis|à) ?(\d{1,7}))?"
_PART = re.compile(rf"\b(?:{'|'.join(known.PART_WORDS)}) (\d{{1,4}})\b|第 ?(\d{{1,4}}) ?部分")
_PAGES = re.compile(
    rf"\b(?:{'|'.join(known.PAGE_WORDS)})\.? ?{_NUMBERS}|第? ?{_NUMBERS} ?(?:页|頁|ページ|페이지|쪽)"
)
_LINES = re.compile(rf"\b(?:{'|'.join(known.LINE_WORDS)}) {_NUMBERS}|第? ?{_NUMBERS} ?行")


@dataclass(frozen=True)
class Request:
    # In lower case, and of a bounded length.
    text: str
    words: tuple[str, ...]
    # The words less fillers.
    keywords: tuple[str, ...]
    # The keywords less those that ask for the whole page or for more of it.
    subject: tuple[str, ...]

    @property
    def is_general(self) -> bool:
        return any(word.startswith(_OVERVIEW) for word in self.keywords)

    @property
    def is_verbatim(self) -> bool:
        return not _VERBATIM.isdisjoint(self.keywords)

    @property
    def says_continue(self) -> bool:
        plain = " ".join(word for word in self.words if word not in ("please", "ok", "okay", "yes", "thanks"))
        return plain in known.CONTINUE_MESSAGES or bool(self.part) or not _CONTINUE.isdisjoint(self.keywords)

    @property
    def opens_with_continue(self) -> bool:
        return not self.asks and not _CONTINUE.isdisjoint(self.words[:2])

    @property
    def asks(self) -> bool:
        return any(mark in self.text for mark in "?？؟")

    @property
    def names_only_places(self) -> bool:
        return not read_request(_LINES.sub(" ", _PAGES.sub(" ", self.text))).subject

    @property
    def part(self) -> int:
        found = _PART.search(self.text)
        return int(found[1] or found[2]) if found else 0

    @property
    def link_words(self) -> list[str]:
        """Those that ask for the page's links. Not so in "what does this link say?"."""
        padded = ("", *self.words, "")
        return [
            word
            for before, word, after in zip(padded, self.words, padded[2:], strict=False)
            if word.startswith(_LINKS) and word != "linked" and not self.is_general
            if before not in known.POINTING_WORDS and not after.startswith(("say", "mention", "about"))
        ]

    @property
    def wants_every(self) -> bool:
        return any(word in known.EVERY_WORDS or word in known.EVERY_PHRASES for word in self.words)

    @property
    def names_section(self) -> bool:
        return any(word in known.PART_WORDS or word in known.PART_PHRASES for word in self.words)

    @property
    def names_page(self) -> bool:
        return any(word in known.WHOLE_PAGE_WORDS for word in self.words)

    @property
    def names_table(self) -> bool:
        return any(word.startswith(tuple(known.TABLE_STEMS)) for word in self.words)

    @property
    def is_vague(self) -> bool:
        """As a follow-up."""
        return all(word in known.FOLLOW_UP_WORDS for word in self.keywords)

    @property
    def pages(self) -> list[tuple[int, int]]:
        return _ranges(_PAGES.finditer(self.text))

    @property
    def lines(self) -> list[tuple[int, int]]:
        return _ranges(_LINES.finditer(self.text))


def read_request(message: str) -> Request:
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE // 2]} {message[-_LONGEST_MESSAGE // 2 :]}"
    text = message.lower()
    words = words_of(text)
    keywords = tuple(word for word in words if word not in _FILLERS)
    subject = tuple(
        word
        for word in words_of(_PART.sub(" ", text))
        if word not in _NO_SUBJECT and not word.startswith(_OVERVIEW)
    )
    return Request(text, words, keywords, subject)


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_PHRASE.sub(r" \g<0> ", text)))


def _ranges(matches: Iterable[re.Match[str]]) -> list[tuple[int, int]]:
    numbers = ([int(number) for number in found.groups() if number] for found in matches)
    return [(min(pair), max(pair)) for pair in numbers]
