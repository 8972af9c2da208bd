"""Which elements are headings, data tables and listings: each is one block, whatever it holds."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from webpage_assistant.cleaning.blocks.listings import with_several_lines
from webpage_assistant.cleaning.parsing.document import Document, Flags, Indices, range_sums
from webpage_assistant.cleaning.parsing.markup_names import (
    CELL_ROLES,
    CELL_TAGS,
    HEADING_TAGS,
)

_MAX_HEADING_CHARACTERS = 400  # A longer one was left unclosed, or is used for its font.
_MAX_HEADERLESS_CELL = 500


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


def table_parts(document: Document) -> TableParts:
    return TableParts(
        rows=document.tagged("tr") | document.with_role(("row",)),
        cells=document.tagged(*CELL_TAGS) | document.with_role(CELL_ROLES),
        headers=document.tagged("th") | document.with_role(("columnheader", "rowheader")),
    )


def whole_forms(document: Document, sizes: Indices, code: Flags, gutters: Flags) -> Indices:
    """By element: its `BlockForm`."""
    size = range_sums(sizes, document.opens, document.closes)
    forms = np.zeros(len(document), np.intp)
    headings = document.tagged(*HEADING_TAGS)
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
        misfits = count(with_several_lines(document, code & document.within(tables)))
        has_header = (count(parts.headers) > 0) & (4 * misfits < rows) & (count(document.tagged("h1")) == 0)
        page_like = headings | code | document.tagged("form", "nav") | (cells & (size > _MAX_HEADERLESS_CELL))
        filled = count(cells & (size > 0))
        is_data = (filled > rows) & (rows > 1) & (count(page_like) == 0) | (
            has_header & (count(cells) > rows)
        )
        is_data &= count(cells & (size > 10 * _MAX_HEADERLESS_CELL)) == 0
        tables &= count(tables) == 1
        forms[tables & is_data & ~document.with_role(("presentation", "none"))] = BlockForm.TABLE
        forms[tables & (2 * count(gutters & cells) > rows) & (count(code) == 0)] = BlockForm.CODE
    return forms
