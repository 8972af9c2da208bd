"""Keeps a Markdown picture from meeting an address.

A picture loads once `![`, `]` and `(address)` or `[label]: address` come together. In the chat they must
stand together. The host's notification first deletes emoji, code blocks, emphasis, link markup and tags,
decodes entities, and lets an HTML table reorder the rest, so there they can come from anywhere in the answer.
No part does harm alone. `Pictures` notes the parts that have passed, and spoils the one that completes them.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from webpage_assistant.defusing.edits import JOINER, Change, Edit, space_after

EMOJI = (
    r"[#*0-9]\ufe0f?\u20e3"
    r"|[\0\xa9\xae\u200d\u203c-\u2bff\u3030\u303d\u3297\u3299\ufe0f"
    r"\U0001f000-\U0001faff\U000e0000-\U000e007f]"
)
_UNTITLED = "picture"

# The patterns below read a view of the line, of the same length, in which `*` stands for a character that
# may vanish, `<` and `>` for the ends of a stretch that may vanish, and \1 for what no plain link holds.
_EMOJI = re.compile(EMOJI)
_CODE_BLOCK_MARK = re.compile(r"`(?:\**+`){2,}+")
_LINE_BREAK_OR_DETAILS = re.compile(r"[\r\u2028\u2029](?!\n)|(?<=<)d(?=etails)|(?<=</)d(?=etails)", re.I)
_ENTITY = re.compile(
    r"&(?:#0*+(?:33|40|58|91|93)(?!\d);?|#[xX]0*+(?:2[18]|3[aA]|5[bBdD])(?![\da-fA-F]);?|[a-z]{4,6};)"
)
_ENTITY_VIEWS = {"!": "!<", "[": "<[\1>", "]": "]<\1>", "(": "<>(<", ":": "<>:<"}
_MARKS = r"[*_~`]*+"
_VANISHING = re.compile(rf"[*_~`\[]|\]{_MARKS}(?:\([^()<&]*+\)|\[[^\[\]<&]*+\])")
_SPLIT_ENTITY = re.compile(
    rf"&((?:[#a-zA-Z\d;]|{_VANISHING.pattern})*+)(<\x01|(?<![&\w])\^|\]{_MARKS}[(\[<])?"
)
_ENTITY_NAMES = ("excl", "lsqb", "lbrack", "rsqb", "rbrack", "lpar", "colon")

_LETTER = r"[^\W\d_]"
_NO_ADDRESS, _NO_PATH = (
    re.compile(
        r"data:image/[\w+]++;base64,"
        rf"|(?:\.\.?/)*+(?:(?!{_LETTER})[^{path_marks}/\\<\[\]&{{|)\n\x01]){{0,80}}+"
        rf"(?:\)|{_LETTER}[^{path_marks}\s):?<\[\]&{{\\\x01]{{0,200}}+[ \t\r\n)])"
    )
    # The chat asks for no relative address. The notification does, and a path could lead into the host's API.
    for path_marks in ("", "/%")
)
_PART = re.compile(
    rf"(?P<picture>!)(?:\[(?P<label>(?:[^\[\]<>\\`&!\x01\n]|!(?=\w))*+)\](?!{_MARKS}[(\[<])"
    rf"|\\*+{_MARKS}(?=[\[\]<]))"
    rf"|(?P<bracket>\])(?={_MARKS}(?:<|\[{_MARKS}[\[\]<^(:\n]|\((?![^)\[\]\x01]*+\))))"
)
_OPENER = re.compile(r"[\]>)][*_~`\[]*+([(:])")
# `pre` drops the line break after it, and a table any space. List markers have gone before that.
_SPACED_OPENER = re.compile(r"(?:[\]>)]|^)[\s*_~`\[#+.\d\x01-]*+([(:])")
_BRACKET_AND_OPENER = re.compile(r"\][*_~`\[]*+[(:]")
_LINK = re.compile(r"(?<!\\)\[(?:[^\[\]\\`\x01]|`[^\[\]\\`\x01]*+`)*+\](?=\([^)\[\]`\x01]++\))")
_OPEN_BRACKET = re.compile(r"\[(?![^\[\]\x01]*+\])")
_SHORT_REFERENCE = re.compile(r"(?<!\S)(\[[^\[\]\x01]++\])\[\](?=[\s.,;])")
_LABEL_TEXT = r"[^\[\]<>\\\x01]"
_DEFINITION = re.compile(rf"(?<!\\)\[((?:(?!&){_LABEL_TEXT})*+)\]{_MARKS}(?=:)")
_BRACKETS_IN_A_SENTENCE = re.compile(
    rf"(?:{_LETTER}|[!&=,\"”])[ *_`]{{0,8}}+(?:\[\d{{1,3}}\] ?){{0,20}}"
    rf"\[(?:{_LABEL_TEXT}|\[{_LABEL_TEXT}*+\](?!{_MARKS}[(\[]))*+\]{_MARKS}(?=:)"
)
_IDLE_TARGET = re.compile(rf"\((?=[^\s()]*+(?: \"[^\"\\]*+\")?\))(?:{_NO_ADDRESS.pattern})")
_TABLE = re.compile(
    r"<(?:[*_~`\[]*+[table]){5}|<(?:[*_~`\[]*+[table]){0,4}+(?:[*_~`\[]*+(?:[\]^]|<\x01))", re.I
)
# The end of the answer is trimmed, and a table moves text from there to the front.
_LAST_PART = re.compile(rf"[!\]](?={_MARKS}\s*+(?:<\x01|\Z))")
_PICTURE = re.compile(
    r"(?<![\\!])!++\[(?P<text>(?:[^\[\]\\`]|\[[^\[\]\\`]*+\])*+)\]"
    r"(?P<target>\((?:[^()\[\]`]|\([^()\[\]`]*+\))++\)|(?<!\d\])\[[^\W\d][^\[\]`]*+\])"
)

_ANY_LABEL, _IN_PLACE = "*", "("
_MOST_LABELS = 100


def as_links(line: str, prose: str) -> Iterator[Edit]:
    """Makes a link of each well-formed picture with an address. `prose`: the line, its code blanked."""
    for picture in _PICTURE.finditer(prose):
        start, end = picture.span()
        text, target = line[slice(*picture.span("text"))], line[picture.start("target") : end]
        is_reference = target[0] == "["
        # The notification gives a picture in a link the link's address.
        is_in_link = line[start - 1 : start] == "[" and line.startswith(("](", "]["), end)
        if (
            line[start - 1 : start].isalnum()
            if is_reference
            else _NO_ADDRESS.match(target, 1) and not is_in_link
        ):
            continue
        text = text if text.strip() else _UNTITLED
        yield Edit(start, end, text if is_in_link else f"[{text}]{target}", Change.PICTURE)


@dataclass(slots=True)
class Pictures:
    wanted: frozenset[str] = frozenset()  # The labels of pictures that wait for an address.
    offered: frozenset[str] = frozenset()  # The labels of addresses that a picture could take.
    adrift: frozenset[str] = frozenset()  # The same, but with no `]` before them yet.
    has_loose_bracket: bool = False  # A `]` stands before something that may vanish.
    has_open_bracket: bool = False  # The notification would take it for the start of a later link.
    has_table: bool = False

    def edits(self, line: str, prose: str) -> Iterator[Edit]:
        view = _view(line if line.endswith("\n") else line + "\n")
        self.has_open_bracket = self.has_open_bracket or bool(_OPEN_BRACKET.search(view))
        if not self.has_open_bracket and "][]" in view:
            view = _SHORT_REFERENCE.sub(r"\1**", view)
        if "&" in view:
            yield from (space_after(line, at, Change.PICTURE) for at in _split_entities(view))
        self.has_table = self.has_table or bool(_TABLE.search(view))
        opener = _SPACED_OPENER if self.has_table or self.has_loose_bracket or "\r" in line[:-2] else _OPENER
        parts = [*_LAST_PART.finditer(view)] if self.has_table else []
        parts += *_PART.finditer(view), *opener.finditer(view)
        labels = _plain_labels(view, prose) if parts else {}
        for part in sorted(parts, key=lambda part: part.start()):
            if part.re is _LAST_PART:
                if self.offered if part[0] == "!" else _meet(self.wanted, self.adrift):
                    yield self._spoilt(line, part.start())
            elif part.re is opener:
                if not self._admits_address(part, labels, len(line)):
                    yield Edit(*part.span(1), JOINER + line[part.start(1)], Change.PICTURE)
            elif part["picture"] and self._is_spent(view, prose, part.start()):
                continue
            elif not (self._admits_picture(part["label"]) if part["picture"] else self._admits_bracket()):
                yield self._spoilt(line, part.start())

    def _spoilt(self, line: str, position: int) -> Edit:
        gap = JOINER if self.has_table else " "
        return Edit(position, position + 1, line[position] + gap, Change.PICTURE)

    def _is_spent(self, view: str, prose: str, start: int) -> bool:
        """Whether the notification deletes this picture whole, and the chat has no address for it."""
        link = None if self.has_open_bracket or self.has_loose_bracket else _LINK.match(view, start + 1)
        return bool(link and (prose[start] != "!" or _IDLE_TARGET.match(prose, link.end())))

    def _admits_picture(self, label: str | None) -> bool:
        wanted = _with(self.wanted, _ANY_LABEL if label is None else _key(label))
        if _meet(wanted, self.offered):
            return False
        self.wanted = wanted
        return True

    def _admits_bracket(self) -> bool:
        if _meet(self.wanted, self.adrift):
            return False
        self.offered, self.has_loose_bracket = self.offered | self.adrift, True
        return True

    def _admits_address(self, opener: re.Match[str], labels: dict[int, str | None], line_end: int) -> bool:
        label: str | None = _IN_PLACE if opener[1] == "(" else _ANY_LABEL
        if not self.has_loose_bracket:
            label = labels.get(opener.start(1), label)
        if label is None or _NO_PATH.match(opener.string, opener.end(), line_end):
            return True
        if not _BRACKET_AND_OPENER.fullmatch(opener[0]) and not self.has_loose_bracket:
            self.adrift |= {label}
        elif _meet(self.wanted, frozenset({label})):
            return False
        else:
            self.offered = _with(self.offered, label)
        return True


def _view(line: str) -> str:
    view = _EMOJI.sub(lambda found: "*" * len(found[0]), line)
    view = _CODE_BLOCK_MARK.sub(lambda found: "<".ljust(len(found[0]) - 1, "\1") + ">", view)
    return _ENTITY.sub(_entity_view, _LINE_BREAK_OR_DETAILS.sub("\1", view))


def _entity_view(entity: re.Match[str]) -> str:
    view = _ENTITY_VIEWS.get(_decoded(entity[0]))
    return view.ljust(len(entity[0]), "*") if view else entity[0]


def _decoded(entity: str) -> str:
    # Python refuses to read a number of thousands of digits.
    return html.unescape(re.sub(r"^(&#[xX]?)0+", r"\1", entity)[:12])[:1]


def _split_entities(view: str) -> Iterator[int]:
    for found in _SPLIT_ENTITY.finditer(view):
        name = _VANISHING.sub("", found[1])
        could_grow = re.fullmatch(r"#[xX]?0*+\w?", name) or any(n.startswith(name) for n in _ENTITY_NAMES)
        if (found[2] and could_grow) or _decoded(f"&{name}") in _ENTITY_VIEWS:
            yield found.start()


def _plain_labels(view: str, prose: str) -> dict[int, str | None]:
    """For each `(` or `:` after plain brackets: the label it defines, or None if no picture can take it."""
    labels: dict[int, str | None] = {}
    if ":" in view:
        labels |= {found.end(): _key(found[1]) for found in _DEFINITION.finditer(view)}
        labels |= {found.end(): None for found in _BRACKETS_IN_A_SENTENCE.finditer(view)}
    # The notification deletes the address of a link, and that of a picture for which the chat loads nothing.
    return labels | {
        link.end(): None
        for link in _LINK.finditer(view)
        if not prose.endswith("!", 0, link.start()) or _IDLE_TARGET.match(prose, link.end())
    }


def _key(label: str) -> str:
    return "".join(re.findall(r"[a-z0-9]", label.lower()))


def _with(labels: frozenset[str], label: str) -> frozenset[str]:
    return labels | {label if len(labels) < _MOST_LABELS else _ANY_LABEL}


def _meet(wanted: frozenset[str], offered: frozenset[str]) -> bool:
    if not (wanted and offered):
        return False
    return _ANY_LABEL in wanted or _ANY_LABEL in offered or not wanted.isdisjoint(offered)
