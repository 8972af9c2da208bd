"""The kept blocks as Markdown."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from webpage_assistant.cleaning.blocks.splitting import LINE_BREAK, Blocks
from webpage_assistant.cleaning.blocks.structures import BlockForm
from webpage_assistant.cleaning.parsing.document import Flags, Indices
from webpage_assistant.cleaning.parsing.markup_names import CODE_LANGUAGE_CLASS, CODE_LINE_CLASSES
from webpage_assistant.cleaning.writing.escaping import backticks_around, escape_line_start
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets
from webpage_assistant.cleaning.writing.inline import InlineWriter
from webpage_assistant.cleaning.writing.limit import check_text_size
from webpage_assistant.cleaning.writing.numbering import label_items
from webpage_assistant.cleaning.writing.tables import TableWriter
from webpage_assistant.text.characters import strip_invisible

_MAX_LIST_DEPTH = 8
_MAX_QUOTE_DEPTH = 3
_MAX_BULLET_BLOCKS = 4  # An item with more of its own is a card or a post, laid out as a list.
_MAX_TERM_CHARACTERS = 80
_SHOWN_AS_BLOCK = re.compile(r"display: ?(?:block|flex)")


class MarkdownWriter:
    def __init__(self, blocks: Blocks, targets: LinkTargets) -> None:
        document = self._document = blocks.document
        self._blocks = blocks
        self._inline = InlineWriter(blocks, targets)
        self._bare = self._inline.bare()
        items = document.tagged("li")
        self._labels = label_items(document, blocks.unseen)
        # A list that is put straight into a list belongs to the item before it.
        is_sublist = document.tagged("ol", "ul")[document.next_sibling]
        self._item_end = np.where(is_sublist, document.after[document.next_sibling], document.after)
        own_blocks = np.bincount(document.nearest(items)[blocks.container], minlength=len(document))
        items &= (own_blocks <= _MAX_BULLET_BLOCKS) | document.tagged("ol")[document.parent]
        self._item = document.nearest(items)
        self._open_items: list[tuple[int, str]] = []  # Each with the indentation of its content.
        self._marked_items: set[int] = set()

    def write(self, kept: Flags) -> Iterator[tuple[int, str, str]]:
        """Each block that has text: its number, what parts it from the one before, and its Markdown."""
        blocks, document = self._blocks, self._document
        quotes = np.minimum(document.path_sum(document.tagged("blockquote") * 1.0), _MAX_QUOTE_DEPTH)
        container = blocks.container
        term, meaning = (document.nearest(document.tagged(tag))[container] for tag in ("dt", "dd"))
        is_term = (term > 0) & (blocks.size <= _MAX_TERM_CHARACTERS) & (blocks.form == BlockForm.PROSE)
        before = np.arange(len(blocks)) - 1
        is_meaning = (meaning == document.after[term[before]]) & is_term[before]
        columns = (blocks.start, blocks.end, container, blocks.form, self._item[container], is_meaning)
        table = np.column_stack((np.arange(len(blocks)), *columns, quotes[container].astype(np.intp)))[kept]
        previous, previous_text, previous_depth, size = -2, "", 0, 0
        for block, start, end, element, form, item, defines, quote_depth in table.tolist():
            if form != BlockForm.PROSE or quote_depth != previous_depth:
                self._open_items.clear()
            if form != BlockForm.PROSE:
                gap, text = "\n\n", self._whole(form, element, start, end, item)
            elif not (text := self._inline.write(start, end)):
                continue
            elif defines and previous == block - 1:
                gap, text = _gap_after_term(previous_text), text.replace("\n", " ")
            else:
                gap, text = self._paragraph(text, item, "> " * quote_depth)
            if text:
                check_text_size(size := size + len(gap) + len(text))
                yield block, gap if previous_text else "", text
                previous, previous_text, previous_depth = block, text, quote_depth

    def bare(self, block: int) -> str:
        """A block alone, without links: a table, a listing, or one line whose start is not yet escaped."""
        form, element, start, end = self._bare_blocks[block]
        if form < BlockForm.TABLE:
            return self._bare.write(start, end).replace("\n", " ")
        return (
            self._tables.write(element, self._bare)
            if form == BlockForm.TABLE
            else self._listing(element, start, end)
        )

    @cached_property
    def _bare_blocks(self) -> list[list[int]]:
        blocks = self._blocks
        rows: list[list[int]] = np.column_stack(
            (blocks.form, blocks.container, blocks.start, blocks.end)
        ).tolist()
        return rows

    @cached_property
    def _tables(self) -> TableWriter:
        return TableWriter(self._blocks)

    def _whole(self, form: int, element: int, start: int, end: int, item: int) -> str:
        # An item that opens with a heading, a table or code needs no bullet, but a step keeps its number.
        label = "" if item in self._marked_items else self._labels.get(item, "")
        if form == BlockForm.HEADING:
            text = self._heading(element, start, end, label)
        else:
            is_table = form == BlockForm.TABLE
            text = (
                self._tables.write(element, self._inline) if is_table else self._listing(element, start, end)
            )
            text = f"{label}\n\n{text}" if label and text else text
        if text and (label or form == BlockForm.HEADING):
            self._marked_items.add(item)
        return text

    def _heading(self, element: int, start: int, end: int, label: str) -> str:
        text = self._inline.write(start, end).replace("\n", " ")
        if not text:
            return ""
        closing_run = len(text.rstrip("#"))
        if closing_run == 0 or text[closing_run - 1] == " ":
            text = f"{text[:closing_run]}\\{text[closing_run:]}"
        if label and not text.lstrip("[")[:1].isdigit():
            text = f"{label} {text}"
        return f"{'#' * int(self._document.tag(element)[1])} {text}"

    def _paragraph(self, text: str, item: int, quote: str) -> tuple[str, str]:
        open_items = self._open_items
        last_item = open_items[-1][0] if open_items else 0
        while open_items and not open_items[-1][0] <= item < self._item_end[open_items[-1][0]]:
            open_items.pop()
        indent = first_indent = open_items[-1][1] if open_items else ""
        gap = f"\n{quote.rstrip()}\n" if open_items else "\n\n"
        if item and item not in self._marked_items:
            self._marked_items.add(item)
            marker = f"{self._labels.get(item, '-')} "
            if marker.startswith("("):  # Markdown has no lettered lists.
                marker, text = "- ", marker + text
            first_indent, indent = indent + marker, indent + " " * len(marker)
            if len(open_items) < _MAX_LIST_DEPTH:
                open_items.append((item, indent))
            # Markdown lets no list that starts at another number than 1 interrupt its item's text.
            starts_late = open_items[:-1] and open_items[-2][0] == last_item and marker not in ("- ", "1. ")
            gap = "\n" if last_item and not starts_late else gap
        elif open_items and open_items[-1][0] == item:
            gap = "\n"
        if "\n" not in text:
            return gap, quote + first_indent + escape_line_start(text)
        lines = text.split("\n")
        check_text_size(len(lines) * len(quote + indent))
        return gap, quote + first_indent + f"\n{quote}{indent}".join(map(escape_line_start, lines))

    @cached_property
    def _ends_code_line(self) -> Flags:
        document = self._document
        lines = document.tagged("div", "p", "tr", "li") | document.with_style(
            _SHOWN_AS_BLOCK, document.tagged("span")
        )
        ends_line = lines[document.subject]
        # A class alone counts only between two such lines, since a token may be named so too.
        named = document.with_class(CODE_LINE_CLASSES)
        named |= document.tagged("code") & document.tagged("pre")[document.parent]
        following = document.next_sibling
        touches_next = named & named[following] & (document.piece_sizes[document.closes] == 0)
        ends_line[document.opens[following[touches_next]]] = True
        return ends_line

    def _listing(self, element: int, start: int, end: int) -> str:
        document = self._document
        parts = ["\n"]
        events = zip(self._blocks.pieces[start:end], self._ends_code_line[start:end].tolist(), strict=True)
        is_table, line_ended = document.tag(element) == "table", False
        for event, (piece, ends_line) in enumerate(events, start):
            line_ended |= ends_line
            if not piece or (is_table and document.tag(document.owner[event]) in ("table", "tbody", "tr")):
                continue
            if line_ended and parts[-1].rstrip(" \t")[-1:] not in ("\n", LINE_BREAK) and piece[0] != "\n":
                parts.append("\n")
            parts.append(piece)
            line_ended = False
        code = _visible_code("".join(parts)).rstrip().lstrip("\n")
        parent = document.parent[element]
        around = (min(element + 1, document.after[element] - 1), element, parent, document.parent[parent])
        names = [*map(document.name, around), f"lang-{document.attributes[element].get('data-lang', '')}"]
        language = CODE_LANGUAGE_CLASS.search(" ".join(names))
        fence = backticks_around(code, 3)
        return code and f"{fence}{language[1] if language else ''}\n{code}\n{fence}"


def _gap_after_term(term: str) -> str:
    if term.endswith((":", "：")):
        return " "
    return "\\: " if term.endswith("]") else " : " if term.endswith("\\") else ": "


def _visible_code(code: str) -> str:
    return strip_invisible(code.replace(LINE_BREAK, "\n").replace("\xa0", " "))


def locate_anchors(blocks: Blocks, offsets: Indices) -> tuple[tuple[str, int], ...]:
    """Where each fragment points. `offsets` has each block's place in the Markdown, or -1."""
    document = blocks.document
    names = [(element, name) for element, name in document.ids if name]
    links = document.each(document.tagged("a"))
    names += [
        (at, document.attributes[at]["name"][:200]) for at in links if "name" in document.attributes[at]
    ]
    if not names or not len(blocks):
        return ()
    elements = np.array([element for element, _ in names])
    # The block that an element lies in, or else the next; then the first written one from there.
    block = np.searchsorted(blocks.end, document.opens[elements], side="right")
    written = np.append(np.flatnonzero(offsets >= 0), len(blocks))
    target = written[np.searchsorted(written, block)]
    is_kept = (target < len(blocks)) & (target < np.maximum(blocks.last[elements], block + 1))
    is_kept &= ~blocks.unseen[elements] | (document.text_sizes[elements] == 0)
    order = np.flatnonzero(is_kept)[np.argsort(elements[is_kept], kind="stable")]
    anchors: dict[str, int] = {}
    for index, offset in zip(order.tolist(), offsets[target[order]].tolist(), strict=True):
        anchors.setdefault(names[index][1], offset)
    return tuple(anchors.items())
