"""Spoils the few tags that the host acts on. It shows all other HTML, `<img>` included, as text."""

import html
import re
from collections.abc import Iterator

from webpage_assistant.defusing.edits import Change, Edit, space_after

# The host cuts the answer at these, and renders each piece by itself.
_REASONING_START = (
    r"<(?:think|thinking|reason|reasoning|[tT]hought|code_interpreter|\|begin_of_\w{1,9}\|)(?=[\s>])|◁think▷"
)
PIECE_BORDER = re.compile(
    rf"(?P<start>{_REASONING_START})|</(?:think|reason|[tT]hought|code_int)\w*+>|<\|end_of_|◁/think▷"
)
PLAYER = r"<(?:iframe|video|audio)(?![\w-])"
STORED_FILE = r"<file(?=\s++type=\"html\")|\{(?=\{(?:VIDEO|HTML)_FILE_ID_)"

_PLAYER = re.compile(PLAYER, re.I)
_STORED_FILE = re.compile(STORED_FILE, re.I)
_TAG = re.compile(r"<(?![a-zA-Z][\w+.-]{1,31}:[^\s<>]*+>)[a-zA-Z/!?]")
_WHOLE_TAG = re.compile(r"""</?[a-zA-Z](?:[^<>"'\r\n]|"[^<>"'\r\n]*+"|'[^<>"'\r\n]*+')*+>""")
_BEFORE_A_BLOCK = frozenset(">-+*.)]$}▷\r\u2028\u2029\ufeff")
_LONG_BLOCK = re.compile(r"<(?:(script|pre|style|textarea)(?![\w-])|!--|!\[CDATA\[|[?!])", re.I)
_LONG_BLOCK_ENDS = {"<!--": "-->", "<![cdata[": "]]>", "<?": "?>", "<!": ">"}
_DETAILS = re.compile(
    r"</details>|<details(?:(?P<block>(?:\s(?:(?!embeds|files)[^<>\r\n])*+)?>(?=[\r\n]|\Z))|(?P<odd>\s(?![^<>\r]*+>[^\r\n])))?"
)
_MENTION = re.compile(r"[^\W\d_],? ([`'(]?)([<◁]\w++[>▷])[`')]?[.,]? (?=[^\W\d_])")
_LINE_END = re.compile(r"[^\S\r\n]*+(?:[\r\n\[]|\Z)")
_ENTITY = re.compile(r"&(?:#|[a-zA-Z]{2,32};?)")


class Tags:
    def __init__(self) -> None:
        self.block_ends: set[str] = set()  # What would end the HTML blocks that run past a blank line.
        self._lasts_to_blank_line = self._lasts_for_good = False
        self._open_details = 0
        self.awaited_end = ""  # Of the reasoning that is open.

    @property
    def may_be_in_html(self) -> bool:
        return self._lasts_to_blank_line or self._lasts_for_good or bool(self.block_ends)

    @property
    def is_in_details(self) -> bool:
        return self._open_details > 0

    def assume_html(self, *, for_good: bool = False) -> None:
        self._lasts_to_blank_line = True
        self._lasts_for_good |= for_good

    def edits_anywhere(self, line: str, *, is_code: bool) -> Iterator[Edit]:
        """For what the host does to the text before it looks for code."""
        mentions = (
            set() if "``" in line or "~~~" in line else {tag.start(2) for tag in _MENTION.finditer(line)}
        )
        for border in PIECE_BORDER.finditer(line):
            if not border["start"]:
                if line.startswith(self.awaited_end, border.start()):
                    self.awaited_end = ""
            elif not self.awaited_end:
                self.awaited_end = _end_of(border[0])
            elif border.start() not in mentions:  # The host deletes a second start, and joins its neighbours.
                yield space_after(line, border.start(), Change.EMBED)
        decodes_entities = self.is_in_details
        for tag in _DETAILS.finditer(line):
            if tag[0] == "</details>":
                self._open_details -= self.is_in_details
            elif tag["odd"] and (self.is_in_details or not is_code):  # Its attributes can hold embeds.
                yield space_after(line, tag.start(), Change.EMBED)
            elif self.is_in_details or (tag["block"] and not is_code):
                self._open_details += 1
        for entity in _ENTITY.finditer(line) if decodes_entities else ():
            decoded = html.unescape(entity[0])
            if entity[0] == "&#" or (decoded != entity[0] and decoded[0].isascii()):
                yield space_after(line, entity.start(), Change.EMBED)
        if not is_code:
            yield from (space_after(line, tag.start(), Change.EMBED) for tag in _STORED_FILE.finditer(line))

    def edits(self, line: str, prose: str) -> Iterator[Edit]:
        """A player loads only if one HTML token holds more than its opening tag."""
        if not line.strip(" \t\r\n"):
            self._lasts_to_blank_line = False
        # The same length as the line, and without the quote marks that look like a tag's end.
        lowered = line.replace("İ", "I").lower().lstrip("> \t").rjust(len(line))
        ends = {end: lowered.rfind(end) for end in self.block_ends}
        was_in_html = self.may_be_in_html
        for tag in _TAG.finditer(line):
            start = tag.start()
            if prose[start] != "<" and not was_in_html:
                continue
            whole, starts_block = _WHOLE_TAG.match(line, start), _could_start_block(line, start)
            # The host also finds `details` at the second character of a block.
            starts_block |= line.startswith("<details", start) and _could_start_block(line, max(start - 1, 0))
            if _PLAYER.match(line, start) and (not whole or _could_play(whole, was_in_html, starts_block)):
                yield space_after(line, start, Change.EMBED)
            if starts_block and (long := _LONG_BLOCK.match(line, start)):
                end = f"</{long[1].lower()}>" if long[1] else _LONG_BLOCK_ENDS[long[0].lower()]
                if end not in ends:
                    ends[end] = lowered.rfind(end)
                if ends[end] < long.end():
                    ends[end] = -1
            was_in_html |= starts_block or not whole
            self._lasts_to_blank_line |= was_in_html
        self._lasts_to_blank_line |= any(position >= 0 for position in ends.values())
        self.block_ends = {end for end, position in ends.items() if position < 0}


def _could_play(tag: re.Match[str], is_in_html: bool, starts_block: bool) -> bool:
    if tag[0][1] in "iI":
        return "src" in tag[0] and (is_in_html or starts_block)
    # `video` and `audio` play the text inside them, and start a block only if they have a line to themselves.
    return is_in_html or (starts_block and bool(_LINE_END.match(tag.string, tag.end())))


def _could_start_block(line: str, position: int) -> bool:
    before = line[max(position - 40, 0) : position]
    mark = before.rstrip()[-1:]
    return not mark or mark in _BEFORE_A_BLOCK or "\r" in before


def _end_of(start: str) -> str:
    if start.startswith("<|"):
        return start.replace("begin", "end") + ">"
    return "◁/think▷" if start[0] == "◁" else f"</{start[1:]}>"
