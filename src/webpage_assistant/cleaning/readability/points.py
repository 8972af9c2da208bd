"""Readability's scoring: paragraphs earn points for their ancestors, and links cost them.

The best container and its worthy siblings are Readability's answer. Here that answer, and the
scores behind it, are evidence for the trained scorer.
"""

from dataclasses import dataclass

import numpy as np

from webpage_assistant.cleaning.blocks.splitting import Blocks
from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.parsing.document import Document, Flags, Numbers
from webpage_assistant.cleaning.parsing.markup_names import (
    HEADING_TAGS,
    READABILITY_NEGATIVE,
    READABILITY_POSITIVE,
)

_MIN_PARAGRAPH_CHARACTERS = 25
_ANCESTOR_SHARES = (1, 1 / 2, 1 / 6, 1 / 9, 1 / 12)
_NAME_POINTS = 25
_SIBLING_SHARE = 0.2


@dataclass(frozen=True)
class ReadabilityScores:
    paragraph: Numbers  # By block.
    container: Numbers  # By element.
    best: int
    chosen: Flags  # By block.


def score_readability(blocks: Blocks, length: Numbers, commas: Numbers) -> ReadabilityScores:
    document = blocks.document
    is_paragraph = (length >= _MIN_PARAGRAPH_CHARACTERS) & (blocks.form != BlockForm.HEADING)
    paragraph = is_paragraph * (1 + commas + np.minimum(length // 100, 3))

    # Text that lies loose among other blocks counts as a paragraph of its container.
    is_loose = (blocks.last - blocks.first)[blocks.container] > 1
    ancestor = np.where(is_loose, blocks.container, document.parent[blocks.container])
    points = np.zeros(len(document))
    for share in _ANCESTOR_SHARES:
        points += np.bincount(ancestor, paragraph * share, len(document))
        ancestor = document.parent[ancestor]
    points[0] = 0

    link_density = blocks.element_sum(blocks.link_size) / np.maximum(blocks.element_sum(blocks.size), 1)
    container = (points + _starting_points(document, points > 0)) * (1 - link_density)
    best = int(container.argmax())
    siblings = document.parent == document.parent[best]
    chosen = siblings & (container >= max(10, container[best] * _SIBLING_SHARE))
    chosen[best] = True
    is_prose_beside = siblings[blocks.container] & (length > 80) & (blocks.link_size < blocks.size / 4)
    return ReadabilityScores(
        paragraph, container, best, document.within(chosen)[blocks.holder] | is_prose_beside
    )


def _starting_points(document: Document, candidates: Flags) -> Numbers:
    points: Numbers = (
        5.0 * document.tagged("div", "article", "main")
        + 3 * document.tagged("pre", "td", "blockquote")
        - 3 * document.tagged("address", "ol", "ul", "dl", "dd", "dt", "li", "form")
        - 5 * document.tagged("th", *HEADING_TAGS)
    ) * candidates
    points += _NAME_POINTS * document.named(READABILITY_POSITIVE.search, candidates)
    points -= _NAME_POINTS * document.named(READABILITY_NEGATIVE.search, candidates)
    return points
