"""How likely a reader is to ask for a block that was left out, whatever the question."""

import numpy as np

from webpage_assistant.cleaning.parsing.document import Flags, Numbers
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.scoring.hashed_words import Glyph

_FACT_LENGTH = 160
# In blocks: how far the pull of the title and of the main text reaches.
_TITLE_REACH = 12
_TEXT_REACH = 4


def closeness(evidence: Evidence, kept: Flags, title: int) -> Numbers:
    """By block, from 0 to 1. A page's own facts stand at its title, or else among its text."""
    at = np.cumsum(~evidence.furniture)
    from_title = (at - at[title]) * np.where(at < at[title], -2, 1)
    before = np.maximum.accumulate(np.where(kept, at, -len(at)))
    after = np.minimum.accumulate(np.where(kept, at, 2 * len(at))[::-1])[::-1]
    from_text = np.minimum(at - before, after - at)
    blocks, document = evidence.blocks, evidence.blocks.document
    in_main = document.within(document.is_main)[blocks.holder]
    is_beside = document.within(document.tagged("aside"))[blocks.holder] | (~in_main & in_main[title])
    near: Numbers = np.where(is_beside, 0.4, 1) * np.maximum(
        1 / (1 + (from_title / _TITLE_REACH) ** 2), 0.5 / (1 + from_text / _TEXT_REACH)
    )
    return near


def block_worth(evidence: Evidence, chances: Numbers, near: Numbers) -> Numbers:
    blocks, glyphs = evidence.blocks, evidence.hashed.glyphs
    is_short = evidence.length <= _FACT_LENGTH
    has_figure = is_short & (glyphs[:, Glyph.DIGIT] > 0)
    is_price = has_figure & (glyphs[:, Glyph.CURRENCY] > 0)
    is_labelled = is_short & (glyphs[:, Glyph.COLON] > 0)
    factual = np.maximum.reduce(
        [np.full(len(blocks), 0.2), 0.45 * is_labelled, 0.7 * has_figure, 0.9 * is_price]
    )
    worth: Numbers = 0.8 * chances + factual * near
    is_link = blocks.link_size > 0.8 * blocks.size
    # A card that leads elsewhere has the price or the date of another page.
    card = evidence.card
    is_teaser = (card > 0) & (blocks.element_sum(is_link)[card] > 0) & (near < 0.6)
    worth *= (
        np.where(is_link & ~has_figure, 0.4, 1)
        * np.where(is_teaser, 0.6, 1)
        * np.where(evidence.furniture, 0.1, 1)
    )
    return np.minimum(worth, 1)
