"""Data tables as pipe tables: one line a row, and the same number of cells in each."""

import numpy as np

from webpage_assistant.cleaning.blocks.splitting import Blocks
from webpage_assistant.cleaning.blocks.structures import table_parts
from webpage_assistant.cleaning.parsing.markup_names import CELL_TAGS
from webpage_assistant.cleaning.writing.escaping import escape_line_start
from webpage_assistant.cleaning.writing.inline import InlineWriter

_MAX_COLUMN_SPAN = 50
_MAX_REPEATED_CELL = 100  # A longer spanning cell is written once.
# Spans and padding may multiply a table's cells by this much. Past it, rows stay ragged.
_MAX_TABLE_GROWTH = 6
_PLACE_CHARACTERS = 25  # A repeated text counts as one more cell for each so many.


class TableWriter:
    def __init__(self, blocks: Blocks) -> None:
        document = self._document = blocks.document
        parts = table_parts(document)
        # Some widgets put the role on an element inside the cell as well.
        is_nested = (parts.cells & ~document.tagged(*CELL_TAGS)) & parts.cells[
            document.nearest(parts.cells | parts.rows)[document.parent]
        ]
        self._cells = (parts.cells & ~is_nested & ~blocks.unseen) | blocks.blank_cells
        self._is_header = parts.headers | document.within(document.tagged("thead"))
        self._row = document.nearest(parts.rows | document.tagged("table"))
        self._row_number = np.cumsum(parts.rows)
        self._last_row_of_group = self._row_number[document.after[document.parent] - 1]

    def write(self, table: int, inline: InlineWriter) -> str:
        document = self._document
        cells = table + np.flatnonzero(self._cells[table : document.after[table]])
        starts = document.opens[cells]
        # A cell runs to the next one, so text between cells, or in an unclosed one, is written once.
        ends = np.append(starts[1:], document.closes[table])[: len(cells)]
        caption = inline.write(document.opens[table], starts[0] if len(cells) else document.closes[table])
        rows: dict[int, list[tuple[int, str]]] = {}
        places = zip(cells.tolist(), self._row[cells].tolist(), starts.tolist(), ends.tolist(), strict=True)
        for cell, row, start, end in places:
            text = inline.write(start, end).replace("\n", " ").replace("|", "\\|")
            rows.setdefault(row, []).append((cell, text))
        filled = [row for row in rows.values() if any(text for _, text in row)]
        parts = [escape_line_start(caption.replace("\n", " "))]
        if filled:
            grid = self._spread(rows, _MAX_TABLE_GROWTH * len(cells))
            # A first row of label and value is data, and under an empty header it reads as such.
            is_pair = (
                len(filled[0]) == 2 and self._is_header[filled[0][0][0]] > self._is_header[filled[0][1][0]]
            )
            parts.append(self._lines([[], *grid] if is_pair and filled[0][0][1] else grid, len(cells)))
        return "\n\n".join(filter(None, parts))

    def _spread(self, rows: dict[int, list[tuple[int, str]]], allowance: int) -> list[list[str]]:
        """Gives every column and row that a cell spans a place of its own."""
        grid = []
        hanging: dict[int, tuple[int, str]] = {}  # By column: the last row that a cell reaches, and its text.
        allowance += 200
        for element, row in rows.items():
            number, last_of_group = self._row_number.item(element), self._last_row_of_group.item(element)
            line: list[str] = []
            for cell, text in [*row, (0, "")]:
                while allowance > 0 and len(line) in hanging and hanging[len(line)][0] >= number:
                    line.append(hanging[len(line)][1])
                    allowance -= _places(line[-1])
                if not cell:
                    break
                attributes = self._document.attributes[cell]
                line.append(text)
                if allowance > 0 and ("colspan" in attributes or "rowspan" in attributes):
                    width = min(_span_of(attributes.get("colspan", "")), _MAX_COLUMN_SPAN)
                    last_row = min(number + _span_of(attributes.get("rowspan", "")) - 1, last_of_group)
                    repeated = text if len(text) <= _MAX_REPEATED_CELL else ""
                    hanging |= dict.fromkeys(
                        range(len(line) - 1, len(line) + width - 1), (last_row, repeated)
                    )
                    line += [repeated if len(row) > 1 else ""] * (width - 1)
                    allowance -= (width - 1) * _places(line[-1])
            while line and not line[-1]:
                line.pop()
            if line:
                grid.append(line)
        return grid

    def _lines(self, grid: list[list[str]], cell_count: int) -> str:
        width = max(map(len, grid))
        padded = width if width * len(grid) <= 2 * _MAX_TABLE_GROWTH * cell_count + 1000 else 0
        rows = [grid[0] + [""] * (width - len(grid[0])), ["---"] * width, *grid[1:]]
        return "\n".join(f"| {' | '.join(row + [''] * (padded - len(row)))} |" for row in rows)


def _places(text: str) -> int:
    return 1 + len(text) // _PLACE_CHARACTERS


def _span_of(value: str) -> int:
    digits = value.strip()[:6]
    return max(int(digits), 1) if digits.isdecimal() else 1
