"""Footnote markers as `[^1]`. A model cites its sources as `[1]`, and `10^1` is a power."""

import re

from webpage_assistant.cleaning.blocks.splitting import Blocks
from webpage_assistant.cleaning.parsing.document import Flags
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets

_MAX_MARKER_SIZE = 40  # In characters, and in elements.
_MAX_MARKER_LINK = 8
_BARE_MARKER = re.compile(r"\d[\d\s,;\u2013-]*")
_BRACKETED_MARKER = re.compile(rf"(?:\[\s*{_BARE_MARKER.pattern}\][\s,;\u2013-]*)+")


def rewrite_footnotes(blocks: Blocks, targets: LinkTargets, is_code: Flags) -> tuple[list[str], Flags]:
    """The pieces with their markers rewritten, and the elements in those markers."""
    document, pieces = blocks.document, blocks.pieces.copy()
    is_brief = (document.text_sizes <= _MAX_MARKER_SIZE) & ~is_code & ~blocks.unseen
    is_brief &= document.after - document.elements <= _MAX_MARKER_SIZE
    raised, jumps = blocks.raised & is_brief, document.flags([])
    for link in document.each(document.tagged("a") & is_brief & (document.text_sizes <= _MAX_MARKER_LINK)):
        if "#" in (href := document.attributes[link].get("href", "")):
            jumps[link] = not targets.shown(href)
    if not (raised | jumps).any():
        return pieces, jumps
    is_raised_jump = (raised & document.within(jumps)) | (jumps & document.within(raised))
    markers, done = [], 0
    for element in document.each(raised | jumps):
        start, end = document.opens.item(element), document.closes.item(element)
        own = pieces[start:end]
        text = "".join(own).strip()
        if start < done or len(text) > 2 * _MAX_MARKER_SIZE:
            continue
        is_bare = _BARE_MARKER.fullmatch(text)
        if _BRACKETED_MARKER.fullmatch(text):
            pieces[start:end] = [piece.replace("[", "[^") for piece in own]
        elif is_bare and pieces[start - 1].endswith("["):
            pieces[start - 1] += "^"
        elif is_bare and is_raised_jump[element]:
            pieces[start:end] = [re.sub(r"\d+", r"[^\g<0>]", piece) for piece in own]
        else:
            continue
        markers.append(element)
        done = end
    return pieces, document.within(document.flags(markers))
