"""Articles of which the site served only the opening."""

import numpy as np

from webpage_assistant.cleaning.barriers.notice_phrases import PAYWALL_INVITATIONS, PAYWALL_PHRASES
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.parsing.metadata import PageMetadata
from webpage_assistant.cleaning.parsing.structured_data import parts_of, text_of
from webpage_assistant.cleaning.scoring.evidence import Evidence

_TEASER_LENGTH = 2500
_PARAGRAPH_LENGTH = 120
_NOTICE_LENGTH = 200
_BLOCKS_BEFORE_END = 6
_BLOCKS_AFTER_END = 10
_MIN_CHARACTERS_A_WORD = 3  # Half of the usual.


def is_marked_as_paid(metadata: PageMetadata) -> bool:
    parts = (part for entity in metadata.entities for part in (entity, *parts_of(entity, "hasPart")))
    is_marked = any(str(part.get("isAccessibleForFree")).lower() == "false" for part in parts)
    return is_marked or metadata.tag("article:content_tier") == "locked"


def is_teaser(evidence: Evidence, kept: Flags) -> bool:
    """Many sites mark an article as paid and serve it whole, so the mark needs a second sign."""
    blocks = evidence.blocks
    paragraphs = np.flatnonzero(kept & (evidence.prose > _PARAGRAPH_LENGTH))
    if not len(paragraphs):
        return False
    last, length = int(paragraphs[-1]), evidence.prose[kept].sum()
    ending = range(
        max(last - _BLOCKS_BEFORE_END, int(paragraphs[0]) + 1), min(last + _BLOCKS_AFTER_END, len(blocks))
    )
    lines = [blocks.openings[block].lower() for block in ending if blocks.size[block] < _NOTICE_LENGTH]
    # A sentence about paywalls quotes such a phrase.
    notices = [
        found[0]
        for line in lines
        if (found := PAYWALL_PHRASES.search(line)) and not _is_quoted(line, found.start())
    ]
    if any(not PAYWALL_INVITATIONS.search(notice) for notice in notices):
        return True
    is_short = bool(length < _TEASER_LENGTH)
    if not is_marked_as_paid(evidence.metadata):
        return is_short and bool(notices)
    counts = (text_of(entity.get("wordCount")) for entity in evidence.metadata.entities)
    if words := next((int(count) for count in counts if count.isdecimal()), 0):
        return bool(length < words * _MIN_CHARACTERS_A_WORD)
    return is_short or bool(notices) or blocks.openings[last].endswith(("…", "..."))


def _is_quoted(line: str, start: int) -> bool:
    return any(mark in line[max(start - 2, 0) : start] for mark in '"“„«‘')
