"""Follows the fenced code blocks, and knows whether the host's renderer is certain to agree.

Certainty is lost for the rest of the piece at anything that the renderer might read in another way.
That changes nothing by itself: code is then judged as prose is.
"""

import re

from webpage_assistant.defusing.tags import PIECE_BORDER
from webpage_assistant.text.fences import Fence, fence_of

_RUN = re.compile(r"```|~~~")
_ODD_LINE_BREAK = re.compile(r"\r(?!\n)|[\u2028\u2029]")
_CONTAINERS = re.compile(
    r"(?P<quotes>(?:> ?)*+)(?P<indent> *+)(?P<marker>(?:[-*+]|\d{1,9}[.)]) {1,4}+(?=\S))?"
)
_MAYBE_AN_ITEM = re.compile(r"[\s\ufeff]|(?:[-*+]|\d{1,9}[.)])\s")
_RULE = re.compile(r"[\s*_-]*+")
# A block that began before a fence and ends inside it takes the fence's opening with it.
_BLOCK_ENDS = {"$$": "$$", "\\[": "\\]", "\\begin{": "\\end{", ":::": ":::", "<details": "</details>"}
_BLOCK_MARK = re.compile("|".join(map(re.escape, {*_BLOCK_ENDS, *_BLOCK_ENDS.values()})))
# So does a link definition whose label, address or title runs on to the next line.
_DEFINITION = re.compile(
    r"(?:^[\s\ufeff>*+\d.)-]*+(?:\[(?:[ xX]|![A-Z]++)\]\s*+)?|[$>▷}]\s*+|\\\]\s*+)\[(?:\\.|[^\[\]\\]){0,999}+"
    r"(?:\\?\s*+\Z|(?<=[^\]]{999})|\]:(?P<whole> *+[^\s<]\S*+(?: ++[^\s\"'(]|(?: ++\"[^\"\\]*+\")?\s*+\Z))?)"
)
_TITLE = re.compile(r"[\s>]*+[\"'(]")
UNDERLINE = re.compile(r"(?:^|\r)(?:[^\S\r]|>)*+(?=(?:=++|-++)(?:[^\S\r]|\[[^\[\]]*+\])*+(?:[\r<◁]|\Z))")


class Blocks:
    """Serves one piece of Markdown."""

    def __init__(self) -> None:
        self.fence: Fence | None = None
        self.is_certain = True
        # The lines from a fence that follows text directly. An underline would make one heading of them all.
        self.under_text: list[str] = []
        self.may_continue_a_line = False
        self._block_ends: set[str] = set()
        self._quotes = ""
        self._item_columns: list[int] = []
        self._is_first_line = True
        self._follows_item = self._may_be_lazy_quote = False  # A list item takes in the quote right under it.
        self._follows_text = self._follows_paragraph = self._follows_quote = self._follows_definition = False

    def cross_border(self) -> None:
        """From here on, two readings must agree: with a new piece, and without."""
        self.is_certain &= not self.fence
        self.fence, self._item_columns, self._is_first_line = None, [], True

    def is_underline(self, line: str) -> bool:
        return bool(self.under_text and UNDERLINE.search(line))

    def read(self, line: str, *, may_be_in_html: bool) -> None:
        self.is_certain &= not _ODD_LINE_BREAK.search(line)
        was_in_fence = self.fence
        if self.fence:
            self._read_code(line, self.fence)
        else:
            self._read_prose(line, may_be_in_html)
        self.may_continue_a_line = False
        if not line.strip(" \t\r\n"):
            self._follows_text = self._follows_paragraph = self._follows_quote = False
            self.under_text = []
        elif self.under_text or (self._follows_text and self.fence and self.is_certain and not was_in_fence):
            self.under_text.append(line)
        elif not (self.fence or was_in_fence):
            self._follows_text = True

    def _read_code(self, line: str, opening: Fence) -> None:
        margin = opening.closer.removesuffix(opening.run)
        fence = fence_of(line)
        if fence and fence.closes(opening):
            self.is_certain &= line.rstrip(" \r\n") == margin + fence.run and len(fence.run) == len(
                opening.run
            )
            self.fence = None
        elif (
            not (line.startswith(margin) or line.rstrip(" \r\n") == margin.rstrip())
            or (opening.run in line and not line.strip(" \t\r\n>`~"))
            or any(end in line for end in self._block_ends)
            or PIECE_BORDER.search(line)
        ):
            self.is_certain = False

    def _read_prose(self, line: str, may_be_in_html: bool) -> None:
        could_be_fence = self._follow_containers(line)
        if _RUN.search(line):
            self.fence = fence_of(line)
            self.is_certain &= bool(
                self.fence
                and could_be_fence
                and not (may_be_in_html or self.may_continue_a_line)
                and re.fullmatch(r"[^$\\<◁`\[]*+", self.fence.label)
            )
        if self._follows_definition and _TITLE.match(line):
            self.is_certain = False
        definitions = [found["whole"] for found in _DEFINITION.finditer(line)] if "[" in line else []
        self._follows_definition = bool(definitions)
        self.is_certain &= all(definitions)
        marks = _BLOCK_MARK.findall(line)
        self._block_ends.update(_BLOCK_ENDS[mark] for mark in marks if mark in _BLOCK_ENDS)
        starts_anew = bool(PIECE_BORDER.search(line)) or ":::" in marks or may_be_in_html
        if marks or starts_anew or (self.may_continue_a_line and line[:1] in "#* "):
            self._item_columns, self._follows_paragraph = [], True
        self._is_first_line = starts_anew or (self._is_first_line and line.isspace())

    def _follow_containers(self, line: str) -> bool:
        """Whether a block is certain to start after the line's quote marks, indentation and list marker."""
        found = _CONTAINERS.match(line)
        assert found
        text, columns = line[found.end() :], self._item_columns
        if not line.strip(" \t\r\n"):
            self._follows_item = self._may_be_lazy_quote = False
        if found["quotes"].rstrip() != self._quotes.rstrip():
            columns.clear()
            self._may_be_lazy_quote |= self._follows_item
            self._follows_paragraph = True  # To the renderer, any quoted line can run on as text.
        self._quotes = found["quotes"]
        if text.isspace():
            return False
        indent, marker = len(found["indent"]), found["marker"] or ""
        is_between_blocks = (columns or not self._follows_paragraph) and not (self._follows_quote and indent)
        may_start_list = is_between_blocks or marker.rstrip() in ("-", "*", "+", "1.")
        self._follows_quote |= text.startswith(">")
        is_lazy = self._follows_paragraph and not marker and columns and indent < columns[-1]
        is_in_item = bool(columns) and indent == columns[-1]
        follows_item = self._follows_item
        self._follows_item |= bool(marker or indent or _MAYBE_AN_ITEM.match(text))
        while columns and columns[-1] > indent:
            columns.pop()
        # The host trims each piece, and with it the first line's indentation.
        starts_block = indent - (columns[-1] if columns else 0) < (1 if self._is_first_line else 4)
        if marker:
            starts_block = starts_block and bool(may_start_list) and not _RULE.fullmatch(text)
            if starts_block:
                columns.append(indent + len(marker))
        self._follows_paragraph = not re.match(r"#{1,6} |```|~~~", text) or not starts_block
        if text.startswith(">") and not self._quotes and not marker:  # A quote in a list item.
            return starts_block and (is_in_item or not follows_item) and bool(re.match(r"> [`~]", text))
        may_be_text = (is_lazy and indent > 3) or (self._quotes and self._may_be_lazy_quote)
        return starts_block and text[:1] in "`~" and not may_be_text
