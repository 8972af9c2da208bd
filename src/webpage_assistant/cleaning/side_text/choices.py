"""What a page says on its controls: the sizes in a list, the colours on labels, "Sold out" on a button."""

from itertools import groupby

import numpy as np

from webpage_assistant.cleaning.parsing.document import Numbers
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.writing.escaping import escape_inline, escape_line_start
from webpage_assistant.results import SideText
from webpage_assistant.text.characters import plain_line

_MAX_CONTROLS = 1000
_MAX_CONTROL_EVENTS = 400
_MAX_CONTROL_CHARACTERS = 80
_CONTROLS_A_PIECE = 20
_FEW_CHOICES = 3


def control_pieces(evidence: Evidence, near: Numbers) -> list[tuple[int, SideText]]:
    """Those with no text between them make one piece. Each comes with the block that follows it."""
    blocks, document = evidence.blocks, evidence.blocks.document
    lists = document.tagged("select")
    shown = blocks.controls & ~lists & (document.text_sizes > 0)
    shown &= ~document.within(shown)[document.parent] & ~document.within(document.tagged("nav"))
    count = blocks.last - blocks.first
    shown &= ~document.within((count > 0) & (blocks.element_sum(evidence.consent) == count))
    controls = np.flatnonzero(shown)[:_MAX_CONTROLS]
    places = np.minimum(blocks.first[controls], len(blocks) - 1).tolist()
    is_hidden, is_option = blocks.hidden[document.owner], document.tagged("option")
    pieces = []
    for place, run in groupby(zip(places, controls.tolist(), strict=True), lambda entry: entry[0]):
        members = [control for _, control in run]
        texts = []
        for control in members:
            start = document.opens.item(control)
            events = range(start, min(document.closes.item(control), start + _MAX_CONTROL_EVENTS))
            words = " ".join([document.pieces[event] for event in events if not is_hidden.item(event)])
            texts.append(plain_line(words, _MAX_CONTROL_CHARACTERS))
        texts = list(filter(None, dict.fromkeys(texts)))
        is_choice = is_option[members].any() or len(texts) >= _FEW_CHOICES
        is_long = len(texts) > _CONTROLS_A_PIECE  # Countries, currencies or months.
        worth = (
            float(near[place])
            * (0.5 if is_choice and not is_long else 0.15)
            * (0.2 if evidence.furniture[place] else 1)
        )
        for first in range(0, len(texts), _CONTROLS_A_PIECE):
            line = " · ".join(texts[first : first + _CONTROLS_A_PIECE])
            pieces.append((place, SideText(escape_line_start(escape_inline(line)), worth)))
    return pieces
