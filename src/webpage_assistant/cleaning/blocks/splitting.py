"""The visible text of a page, cut into blocks: the units that are scored, kept and written.

A block is a paragraph, a heading, a list item's text, a whole data table or a whole code listing.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.catalogue.page_labels import ACCEPTED_ANSWER
from webpage_assistant.cleaning.blocks.listings import (
    diff_signs,
    find_line_numbers,
    find_listings,
    find_painted_copies,
)
from webpage_assistant.cleaning.blocks.structures import BlockForm, whole_forms
from webpage_assistant.cleaning.blocks.symbols import find_accepted_answers, spell_out_symbols
from webpage_assistant.cleaning.parsing.document import Document, Flags, Indices, Numbers, range_sums
from webpage_assistant.cleaning.parsing.markup_names import (
    BLOCK_TAGS,
    STRUCK_CLASS,
    STRUCK_TAGS,
)
from webpage_assistant.cleaning.visibility.controls import find_controls
from webpage_assistant.cleaning.visibility.styles import Styling
from webpage_assistant.cleaning.visibility.unseen import find_blank_cells, find_hidden
from webpage_assistant.results import UnreadableError

MAX_BLOCKS = 200_000
LINE_BREAK = "\u2028"  # Stands for `<br>` among the pieces.
_OPENING_CHARACTERS = 320
_MAX_PRICE_CHARACTERS = 24
_MAX_EXPONENT_CHARACTERS = 3
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_BLANK_PAGE_CHARACTERS = 200
_NOTICE_CHARACTERS = 60  # Enough to ask for JavaScript.


@dataclass(frozen=True)
class Blocks:
    document: Document
    pieces: list[str]  # The document's, with unseen text emptied and symbols spelt out.
    is_worded: Flags  # By event: its piece is more than space.
    # By element.
    unseen: Flags  # Hidden, or part of a form control.
    hidden: Flags
    controls: Flags  # The buttons, labels and drop-down lists that a reader sees.
    blank_cells: Flags
    accepted: Flags  # The accepted answers of a thread.
    struck: Flags
    raised: Flags
    first: Indices  # The blocks in an element are first[element] up to last[element].
    last: Indices
    # By block.
    start: Indices  # Its events are start[block] up to end[block].
    end: Indices
    container: Indices  # The closest block-level element around it.
    holder: Indices  # The element that holds its first words.
    form: Indices
    size: Indices
    link_size: Indices
    openings: list[str]

    def __len__(self) -> int:
        return len(self.start)

    def element_sum(self, values: Flags | Indices | Numbers) -> NDArray[Any]:
        """By element: the sum of a value over its blocks."""
        return range_sums(values, self.first, self.last)


def split_blocks(document: Document) -> Blocks:
    styling = Styling(document)
    listings = find_listings(document)
    gutters = find_line_numbers(document, listings)
    hidden = find_hidden(document, styling)
    hidden |= document.within(gutters | find_painted_copies(document, hidden))
    controls = find_controls(document)
    unseen = hidden | document.within(controls)
    sizes = document.piece_sizes * ~unseen[document.owner]
    for low, high in document.stream_fallbacks:
        sizes[low:high] = 0
        hidden[np.searchsorted(document.opens, low) : np.searchsorted(document.opens, high)] = True
    hidden |= _needless_noscript(document, sizes)
    unseen |= hidden
    controls &= ~hidden

    pieces = document.pieces.copy()
    is_emptied = unseen[document.owner]
    for event in np.flatnonzero(is_emptied).tolist():
        pieces[event] = ""
    sizes *= ~is_emptied
    for event, text in spell_out_symbols(document, unseen, sizes).items():
        pieces[event], sizes[event] = text, len(text.strip())
    accepted = find_accepted_answers(document, unseen)
    for event in document.opens[accepted].tolist():  # A thread shows it by a colour or a tick.
        pieces[event] = f"{ACCEPTED_ANSWER} {pieces[event]}"
        sizes[event] = len(pieces[event].strip())
    breaks = document.opens[document.tagged("br") & ~unseen]
    for event in breaks.tolist():
        pieces[event] = LINE_BREAK

    forms = whole_forms(document, sizes, listings, gutters)
    for event, text in diff_signs(document, forms == BlockForm.CODE, pieces).items():
        pieces[event] = text
    inside_whole = document.within(forms > 0)[document.parent]
    forms[inside_whole] = BlockForm.PROSE
    items = (
        document.tagged("li")
        & document.within(forms == BlockForm.TABLE)
        & ~unseen
        & (document.text_sizes > 0)
    )
    for event in document.closes[items & items[document.next_sibling]].tolist():
        pieces[event] = " · "  # A cell has one line, in which the items of a list would run together.
    block_level = (document.tagged(*BLOCK_TAGS) & ~inside_whole & ~unseen) | (forms > 0)
    block_level |= document.with_role(("row",)) & ~inside_whole & ~unseen
    is_cut = block_level[document.subject]
    # Two line breaks in a row part paragraphs.
    doubled = breaks[:-1][(np.diff(breaks) == 2) & (sizes[breaks[:-1] + 1] == 0)]
    is_cut[doubled[~inside_whole[document.subject[doubled]]]] = True
    is_cut[[0, -1]] = True
    cuts = np.flatnonzero(is_cut)
    size = range_sums(sizes, cuts[:-1], cuts[1:])
    start, end = cuts[:-1][size > 0], cuts[1:][size > 0]
    if len(start) > MAX_BLOCKS:
        raise UnreadableError(Cause.TOO_MANY_PARAGRAPHS, limit=MAX_BLOCKS)

    worded = np.flatnonzero(sizes)
    first_words = worded[np.searchsorted(worded, start)]
    holder = document.owner[first_words]
    container = document.nearest(block_level)[holder]
    linked = document.within(_page_links(document))[document.owner]
    opening_ends = np.minimum(end, first_words + 200).tolist()
    spans = zip(first_words.tolist(), opening_ends, strict=True)
    return Blocks(
        document=document,
        pieces=pieces,
        is_worded=sizes > 0,
        unseen=unseen,
        hidden=hidden,
        controls=controls,
        blank_cells=find_blank_cells(document, styling, unseen),
        accepted=accepted,
        struck=_struck_out(document, styling),
        raised=document.tagged("sup")
        | (styling.switched_on("raised") & (document.text_sizes <= _MAX_EXPONENT_CHARACTERS)),
        first=np.searchsorted(first_words, document.opens),
        last=np.searchsorted(first_words, document.closes),
        start=start,
        end=end,
        container=container,
        holder=holder,
        form=forms[container],
        size=size[size > 0],
        link_size=range_sums(sizes * linked, start, end),
        openings=[_block_opening(pieces[low:high]) for low, high in spans],
    )


def _block_opening(pieces: list[str]) -> str:
    """The start and the last character, which is all the text that scoring looks at."""
    text = "".join(pieces).strip()
    if len(text) > _OPENING_CHARACTERS:
        text = text[:_OPENING_CHARACTERS] + text[-1]
    return text if text.isprintable() else " ".join(text.split())


def _struck_out(document: Document, styling: Styling) -> Flags:
    is_short = (document.text_sizes > 0) & (document.text_sizes <= _MAX_PRICE_CHARACTERS)
    old_prices = document.classed(
        lambda name: ("price" in name or "strike" in name) and STRUCK_CLASS.search(name), is_short
    )
    for element in document.each(old_prices):  # Such a class may also be on a box around both prices.
        old_prices[element] = len(_FIGURE.findall(document.opening_text(element))) == 1
    marked = document.tagged(*STRUCK_TAGS) | document.with_class(["line-through"])
    return marked | styling.switched_on("struck") | old_prices


def _page_links(document: Document) -> Flags:
    links = document.tagged("a")
    links[[element for element in document.each(links) if "href" not in document.attributes[element]]] = False
    return links


def _needless_noscript(document: Document, sizes: Indices) -> Flags:
    """All `noscript` content, unless the page is blank without it."""
    noscript = document.within(document.tagged("noscript"))
    own = sizes[noscript[document.owner]].sum()
    if own:
        furniture = document.within(document.tagged("a", "nav", "header", "footer"))
        other = sizes[~(noscript | furniture)[document.owner]].sum()
        if not other or (other < _BLANK_PAGE_CHARACTERS and own > 2 * other + _NOTICE_CHARACTERS):
            return np.zeros_like(noscript)
    return noscript
