"""The author and the dates that a page shows beside its title."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.parsing.byline_words import (
    AUTHOR_ELEMENT_NAME,
    AUTHOR_LABEL,
    DATE_NAME,
    JOB_WORDS,
    NAME_JOINTS,
    NO_NAMES,
    NOT_A_PERSON,
    NOT_AUTHOR_ELEMENT_NAME,
    OTHER_DATE_WORDS,
    OTHER_ROLE_WORDS,
    PUBLISHED_WORDS,
    UPDATED_WORDS,
    WEAK_AUTHOR_LABEL,
)
from webpage_assistant.cleaning.parsing.dates import find_dates, iso_date
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.parsing.markup_names import TIME_TAGS
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.scoring.hashed_words import Glyph
from webpage_assistant.text.characters import plain_line

_BLOCKS_BEFORE_TITLE = 3
_BLOCKS_AFTER_TITLE = 14
_MAX_LINE_LENGTH = 160
_MAX_LINE_EVENTS = 80
_LEAD_LENGTH = 450  # After so much text the body has begun.
_MAX_NAME_WORDS = 10
_LABEL_REACH = 28
_END_OF_NAME = re.compile(
    r"\s*(?:[|•·/(\d@:]|[-–—] |\b(?:on|in|at|am|le|el|for|last|posted|published|updated|reviewed|edited|"
    r"veröffentlicht|datum|date)\b)",
    re.I,
)


@dataclass(frozen=True)
class Byline:
    evidence: Evidence
    kept: Flags
    title: int | None

    def author(self) -> str:
        if "product" in self.evidence.metadata.genres:  # There, "by" names the maker or a reviewer.
            return ""
        lines = [("", *self._lines[0])] if self._lines else []
        lines += [(before, *line) for (_, before), line in pairwise(self._lines)]
        labelled = (_labelled_name(line, before) for before, _, line in lines)
        marked = (
            self._marked_name(block, line)
            for before, block, line in lines
            if not OTHER_ROLE_WORDS.search(f"{before if len(before) < _LABEL_REACH else ''} {line[:20]}")
        )
        return next(filter(None, chain(labelled, marked)), "")

    def _marked_name(self, block: int, line: str) -> str:
        """A link to an author, or a full name in an element that is named for one."""
        document, holders = self.evidence.blocks.document, self._holders(block)
        for element in holders:
            get = document.attributes[element].get
            is_link = document.tag(element) == "a" and (
                "author" in get("rel", "") or "/author" in get("href", "")
            )
            if is_link and (name := _name_in(document.opening_text(element))):
                return name
        for element in holders:
            names = document.name(element)
            if AUTHOR_ELEMENT_NAME.search(names) and not NOT_AUTHOR_ELEMENT_NAME.search(names):
                name = _name_in(_undated_parts(plain_line(document.opening_text(element), 200))[0])
                if name and name in line and (is_full_name(name) or "name" in names):
                    return name
        return ""

    def dates(self) -> tuple[str, str]:
        """When it was published, and when it was updated."""
        document = self.evidence.blocks.document
        found: dict[bool, str] = {}
        previous = ""
        for block, line in self._lines:
            holders = self._holders(block)
            times = [at for at in holders if document.tag(at) in TIME_TAGS]
            dates = find_dates(line)
            if not dates and times and (day := iso_date(document.attributes[times[0]].get("datetime", ""))):
                dates = [(len(line), len(line), day)]
            done = 0
            for start, end, day in dates:
                label = (line[done:start] if start else previous)[-_LABEL_REACH:].lower()
                names = " ".join(map(document.name, [self.evidence.blocks.container.item(block), *holders]))
                is_update = bool(UPDATED_WORDS.search(label))
                is_said = is_update or PUBLISHED_WORDS.search(label) or AUTHOR_LABEL.match(line)
                is_marked = (times or DATE_NAME.search(names)) and self._is_dated_text
                if (is_said or is_marked) and not OTHER_DATE_WORDS.search(f"{label} {names}"):
                    is_update |= not is_said and "publish" not in names and bool(UPDATED_WORDS.search(names))
                    found.setdefault(is_update, day)
                done = end
            previous = "" if dates or len(line) > _LABEL_REACH else line
        return found.get(False, ""), found.get(True, "")

    @cached_property
    def _is_dated_text(self) -> bool:
        """On the page of an event, a product or a list, a bare date is seldom that of the page."""
        evidence = self.evidence
        is_other = any(
            genre.endswith(("event", "product", "jobposting")) for genre in evidence.metadata.genres
        )
        return not is_other and bool(2 * evidence.prose[self.kept].sum() > evidence.length[self.kept].sum())

    @cached_property
    def _lines(self) -> list[tuple[int, str]]:
        """The short blocks around the title that belong to no teaser, comment or other repeated thing."""
        evidence, blocks, document = self.evidence, self.evidence.blocks, self.evidence.blocks.document
        # A title that is a link, and one of many, is a teaser's.
        if (title := self.title) is None or (blocks.link_size[title] and evidence.card[title]):
            return []
        near = np.arange(max(title - _BLOCKS_BEFORE_TITLE, 0), min(title + _BLOCKS_AFTER_TITLE, len(blocks)))
        body = np.cumsum(evidence.prose[near] * self.kept[near] * (near > title))
        aside = document.within(document.tagged("figure", "blockquote"))[blocks.holder[near]]
        card = evidence.card[near]
        is_own = (blocks.first[card] <= title) & (title < blocks.last[card])
        # What follows a linked heading belongs to the page that it leads to.
        is_teaser = (blocks.form[near] == BlockForm.HEADING) & (blocks.link_size[near] > 0) & (near > title)
        is_line = (evidence.length[near] <= _MAX_LINE_LENGTH) & (near != title) & ~evidence.furniture[near]
        # Before the title there is only room for a byline in the title's own box.
        is_own &= (near > title) | (near >= blocks.first[evidence.surroundings[0, title]])
        is_own &= ~_one_of_many(evidence)[near]
        chosen = near[
            is_line & is_own & ~aside & (body <= _LEAD_LENGTH) & (np.cumsum(is_teaser) == 0)
        ].tolist()
        spans = ((block, blocks.start.item(block), blocks.end.item(block)) for block in chosen)
        return [
            (block, plain_line(" ".join(blocks.pieces[start:end]), 300).replace(" ,", ","))
            for block, start, end in spans
        ]

    def _holders(self, block: int) -> list[int]:
        """The elements in a block that hold its words, and then their parents."""
        blocks, document = self.evidence.blocks, self.evidence.blocks.document
        start = blocks.start.item(block)
        events = range(start, min(blocks.end.item(block), start + _MAX_LINE_EVENTS))
        owners = [document.owner.item(event) for event in events if blocks.pieces[event].strip()]
        return list(dict.fromkeys([*owners, *map(document.parent.item, owners)]))


def _one_of_many(evidence: Evidence) -> Flags:
    """By block: a dated line that is set like several others, as in a list of articles."""
    is_dated = (evidence.length <= _MAX_LINE_LENGTH) & (evidence.hashed.glyphs[:, Glyph.DIGIT] > 4)
    document, holder = evidence.blocks.document, evidence.blocks.holder
    _, setting = np.unique(
        evidence.pattern * len(document.kinds) + document.kind[holder], return_inverse=True
    )
    many: Flags = is_dated & (np.bincount(setting, is_dated)[setting] > 3)
    return many


def title_block(evidence: Evidence, kept: Flags) -> int | None:
    """The heading that names the page, nearest to the start of its text."""
    blocks = evidence.blocks
    mass = np.cumsum(kept * evidence.length)
    if not kept.any():
        return None
    headings = (
        (blocks.form == BlockForm.HEADING) & ~evidence.furniture & (mass - evidence.length <= mass[-1] / 2)
    )
    first_level = headings & kept & blocks.document.tagged("h1")[blocks.container]
    if first_level.any():
        return int(first_level.argmax())
    candidates = reversed(headings.nonzero()[0][:20].tolist())
    return next((block for block in candidates if evidence.is_headline(blocks.openings[block])), None)


def is_name(text: str) -> bool:
    return (
        1 < len(text) <= 100
        and text.lower() not in NO_NAMES
        and not re.search(r"://|www\.|\w@\w|[{}<>]|^\W|^[\W\d]+$", text)
    )


def is_full_name(text: str) -> bool:
    words = text.split()
    is_capitalised = all(word[0].isupper() or word in NAME_JOINTS for word in words)
    return 1 < len(words) < 5 and is_capitalised and not NOT_A_PERSON.search(text)


def _undated_parts(line: str) -> tuple[str, str]:
    """What stands before a line's dates, and after them."""
    dates = find_dates(line)
    return (line[: dates[0][0]], line[dates[-1][1] :].lstrip(" ,|•·-–—/")) if dates else (line, "")


def _labelled_name(line: str, line_before: str) -> str:
    parts = _undated_parts(line)
    for part in parts:
        if (label := AUTHOR_LABEL.match(part)) and (name := _name_in(part[label.end() :])):
            return name
        if (label := WEAK_AUTHOR_LABEL.match(part)) and is_full_name(name := _name_in(part[label.end() :])):
            return name
    return _name_in(parts[0]) if AUTHOR_LABEL.fullmatch(line_before) else ""


def _name_in(text: str) -> str:
    """The names that a text starts with, if a mark parts them from the rest."""
    text = plain_line(text, 200)
    name = _END_OF_NAME.split(text, maxsplit=1)[0].strip(" ,;.-–—")
    first, comma, rest = name.partition(",")
    if comma and (JOB_WORDS.search(rest) or len(name.split()) > _MAX_NAME_WORDS):
        name = first
    words = name.split()
    is_capitalised = all(not word[0].islower() or word in NAME_JOINTS for word in words)
    is_whole = words and len(words) <= _MAX_NAME_WORDS and words[-1] not in NAME_JOINTS
    return name if is_whole and is_capitalised and is_name(name) and not OTHER_ROLE_WORDS.search(name) else ""
