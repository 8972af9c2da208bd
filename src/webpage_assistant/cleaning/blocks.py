"""The visible text of a page, cut into blocks: the units that are scored, kept and written.

A block is a paragraph, a heading, a list item's text, a whole data table or a whole code listing.
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webpage_assistant.cleaning.document import Document, Flags, Indices, Numbers, range_sums
from webpage_assistant.cleaning.pacing import paced
from webpage_assistant.cleaning.styles import Styling
from webpage_assistant.cleaning.symbols import spell_out_symbols
from webpage_assistant.cleaning.visibility import find_blank_cells, find_line_numbers, find_unseen
from webpage_assistant.cleaning.vocabulary import (
    BLOCK_TAGS,
    CELL_ROLES,
    CELL_TAGS,
    HEADING_TAGS,
    PREFORMATTED_TAGS,
    STRUCK_CLASS,
    STRUCK_TAGS,
)
from webpage_assistant.results import Reason, UnreadableError

MAX_BLOCKS = 200_000
LINE_BREAK = "\u2028"  # Stands for `<br>` among the pieces.
_MAX_HEADING_CHARACTERS = 400  # A longer one was left unclosed, or is used for its font.
_MAX_HEADERLESS_CELL = 500
_OPENING_CHARACTERS = 320
_MAX_PRICE_CHARACTERS = 24
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_KEEPS_WHITESPACE = re.compile(r"white-space: ?pre(?!-)")
_BLANK_PAGE_CHARACTERS = 200
_NOTICE_CHARACTERS = 60  # Enough to ask for JavaScript.


class BlockForm(IntEnum):
    PROSE = 0
    HEADING = 1
    TABLE = 2
    CODE = 3


@dataclass(frozen=True)
class TableParts:
    """By element, whether a tag or a role says so."""

    rows: Flags
    cells: Flags
    headers: Flags


@dataclass(frozen=True)
class Blocks:
    document: Document
    pieces: list[str]  # The document's, with unseen text emptied and symbols spelt out.
    # By element.
    unseen: Flags
    blank_cells: Flags
    struck: Flags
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
    gutters = find_line_numbers(document)
    unseen = find_unseen(document, styling) | document.within(gutters)
    sizes = document.piece_sizes * ~unseen[document.owner]
    for low, high in paced(document.stream_fallbacks, document.checkpoint, 16):
        sizes[low:high] = 0
        unseen[np.searchsorted(document.opens, low) : np.searchsorted(document.opens, high)] = True
    unseen |= _needless_noscript(document, sizes)

    pieces = document.pieces.copy()
    is_emptied = unseen[document.owner]
    for event in paced(np.flatnonzero(is_emptied).tolist(), document.checkpoint, 4096):
        pieces[event] = ""
    sizes *= ~is_emptied
    for event, text in paced(spell_out_symbols(document, unseen, sizes).items(), document.checkpoint):
        pieces[event], sizes[event] = text, len(text.strip())
    breaks = document.opens[document.tagged("br") & ~unseen]
    for event in paced(breaks.tolist(), document.checkpoint, 4096):
        pieces[event] = LINE_BREAK

    forms = _whole_forms(document, sizes, gutters)
    inside_whole = document.within(forms > 0)[document.parent]
    forms[inside_whole] = BlockForm.PROSE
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
        raise UnreadableError(Reason.TOO_LARGE, f"more than {MAX_BLOCKS:,} paragraphs")

    worded = np.flatnonzero(sizes)
    first_words = worded[np.searchsorted(worded, start)]
    holder = document.owner[first_words]
    container = document.nearest(block_level)[holder]
    linked = document.within(_page_links(document))[document.owner]
    opening_ends = np.minimum(end, first_words + 200).tolist()
    spans = zip(paced(first_words.tolist(), document.checkpoint, 128), opening_ends, strict=True)
    return Blocks(
        document=document,
        pieces=pieces,
        unseen=unseen,
        blank_cells=find_blank_cells(document, styling, unseen),
        struck=_struck_out(document, styling),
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
    elements = paced(np.flatnonzero(links).tolist(), document.checkpoint, 2048)
    links[[element for element in elements if "href" not in document.attributes[element]]] = False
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


def table_parts(document: Document) -> TableParts:
    return TableParts(
        rows=document.tagged("tr") | document.with_role(("row",)),
        cells=document.tagged(*CELL_TAGS) | document.with_role(CELL_ROLES),
        headers=document.tagged("th") | document.with_role(("columnheader", "rowheader")),
    )


def _lines_set_as_code(document: Document) -> Flags:
    return _with_several_lines(document, document.with_style(_KEEPS_WHITESPACE, document.tagged("code")))


def _with_several_lines(document: Document, among: Flags) -> Flags:
    return document.flags([at for at in document.each(among) if "\n" in document.opening_text(at)])


def _whole_forms(document: Document, sizes: Indices, gutters: Flags) -> Indices:
    """By element: the form of those that are one block whatever they hold."""
    size = range_sums(sizes, document.opens, document.closes)
    forms = np.zeros(len(document), np.intp)
    headings = document.tagged(*HEADING_TAGS)
    code = document.tagged(*PREFORMATTED_TAGS)
    code |= _lines_set_as_code(document)
    tables = document.tagged("table") | document.with_role(("table",))
    forms[headings & (size <= _MAX_HEADING_CHARACTERS)] = BlockForm.HEADING
    forms[code] = BlockForm.CODE
    # Some sites set a listing as one `code` element with line breaks.
    listings = document.tagged("code") & (size == size[document.parent])
    forms[listings & document.holding(document.tagged("br", "div"))] = BlockForm.CODE
    if tables.any():
        count = document.subtree_sum
        parts = table_parts(document)
        cells, rows = parts.cells, count(parts.rows)
        # A row has no place for the page's title, or for the lines of a listing.
        misfits = count(_with_several_lines(document, code & document.within(tables)))
        has_header = (count(parts.headers) > 0) & (4 * misfits < rows) & (count(document.tagged("h1")) == 0)
        page_like = headings | code | document.tagged("form", "nav") | (cells & (size > _MAX_HEADERLESS_CELL))
        filled = count(cells & (size > 0))
        is_data = (filled > rows) & (rows > 1) & (count(page_like) == 0) | (
            has_header & (count(cells) > rows)
        )
        is_data &= count(cells & (size > 10 * _MAX_HEADERLESS_CELL)) == 0
        tables &= count(tables) == 1
        forms[tables & is_data & ~document.with_role(("presentation", "none"))] = BlockForm.TABLE
        forms[tables & (count(gutters & cells) >= rows) & (rows > 0) & (count(code) == 0)] = BlockForm.CODE
    return forms
