"""From HTML to a `Document`, within limits.

libxml2 reports to a recorder instead of building a tree. That is faster, and its tree builder
silently drops text that is nested deeply or follows an early `</html>`.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from itertools import count

import numpy as np
from lxml import etree

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.parsing.document import Document
from webpage_assistant.cleaning.parsing.markup_names import TELLING_ATTRIBUTES
from webpage_assistant.results import UnreadableError

MAX_ELEMENTS = 250_000
MAX_ATTRIBUTES = 600_000
MAX_NESTING = 10_000
# libxml2 searches the open elements at each end tag, so depth times end tags has a limit too.
_MAX_END_TAG_STEPS = 300_000_000
_MAX_CLASS_CHARACTERS = 400
_FEED_CHARACTERS = 16_384
_NO_ATTRIBUTES: Mapping[str, str] = {}


class _Recorder:
    """The target of lxml's parser. Its methods run once an element, so they do little."""

    def __init__(self) -> None:
        self.kinds = defaultdict(count(1).__next__, {("", ""): 0})  # Numbers each new kind.
        self.kind = [0]
        self.attributes = [_NO_ATTRIBUTES]
        self.attribute_count = 0
        self.telling: list[int] = []
        self.opens = [0]
        self.pieces: list[str] = []
        self.pending: list[str] = []
        self.data = self.pending.append
        self.boundaries: list[tuple[str, int]] = []
        self.stream_fallbacks: list[tuple[int, int]] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        pending, pieces = self.pending, self.pieces
        if pending:
            pieces.append("".join(pending))
            pending.clear()
        else:
            pieces.append("")
        self.opens.append(len(pieces))
        size = len(attributes)
        self.attribute_count += size
        classes = attributes.get("class", "") if size else ""
        self.kind.append(self.kinds[tag, classes])
        if not size or (classes and size == 1):  # Its kind says it all.
            self.attributes.append(_NO_ATTRIBUTES)
        else:
            if not TELLING_ATTRIBUTES.isdisjoint(attributes):
                self.telling.append(len(self.attributes))
            self.attributes.append(attributes)

    def end(self, _tag: str) -> None:
        if pending := self.pending:
            self.pieces.append("".join(pending))
            pending.clear()
        else:
            self.pieces.append("")

    def comment(self, text: str) -> None:
        """React brackets each part of a page with `$` and `/$`, or `$?` if it is a stand-in."""
        if text in ("$", "$?", "$!"):
            self.boundaries.append((text, len(self.pieces) + 1))
        elif text == "/$" and self.boundaries:
            opener, start = self.boundaries.pop()
            if opener == "$?":
                while self.stream_fallbacks and self.stream_fallbacks[-1][0] >= start:
                    self.stream_fallbacks.pop()  # It lies within this one.
                self.stream_fallbacks.append((start, len(self.pieces) + 1))

    def close(self) -> None:
        """Required of a parser target."""

    @property
    def depth(self) -> int:
        return 2 * len(self.kind) - len(self.pieces) - 2


def parse_document(html: str) -> Document:
    recorder = _Recorder()
    try:
        _record_page(html, recorder)
        return _link_elements(recorder)
    finally:
        # The parser is in a reference cycle, and would keep the page until the next collection.
        vars(recorder).clear()


def _record_page(html: str, recorder: _Recorder) -> None:
    parser = etree.HTMLParser(target=recorder, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    parser.feed(b"<!doctype html>")  # Closing a parser that was fed nothing is an error.
    end_tag_steps = 0
    with closing(parser):
        for start in range(0, len(html), _FEED_CHARACTERS):
            chunk = html[start : start + _FEED_CHARACTERS].encode("utf-8", "ignore").replace(b"\0", b"")
            parser.feed(chunk)
            if recorder.depth > 100:
                end_tag_steps += recorder.depth * chunk.count(b"</")
            _enforce_parse_limits(recorder, end_tag_steps)
            if len(recorder.pending) > 20_000:  # Each entity arrives as a string of its own.
                recorder.pending[:] = ["".join(recorder.pending)]
    for _ in range(recorder.depth + 1):
        recorder.end("")


def _enforce_parse_limits(recorder: _Recorder, end_tag_steps: int) -> None:
    for cause, amount, limit in (
        (Cause.TOO_MANY_ELEMENTS, len(recorder.kind), MAX_ELEMENTS),
        (Cause.TOO_MANY_ATTRIBUTES, recorder.attribute_count, MAX_ATTRIBUTES),
        (Cause.TOO_DEEP, recorder.depth, MAX_NESTING),
        (Cause.TOO_MANY_END_TAGS, end_tag_steps, _MAX_END_TAG_STEPS),
    ):
        if amount > limit:
            raise UnreadableError(cause, limit=limit)


def _shortened(kind: tuple[str, str]) -> tuple[str, str]:
    """Keeps both ends of a long class list: a class that hides is often the last."""
    tag, classes = kind
    return tag, f"{classes[: _MAX_CLASS_CHARACTERS // 2]} {classes[-_MAX_CLASS_CHARACTERS // 2 :]}"


def _link_elements(recorder: _Recorder) -> Document:
    """Works out the tree from the order of starts and ends."""
    pieces = recorder.pieces
    pieces.append("")
    opens = np.fromiter(recorder.opens, np.intp)
    elements = np.arange(len(opens))
    is_start = np.zeros(len(pieces), bool)
    is_start[opens] = True
    level = np.cumsum(np.where(is_start, 1, -1)) - is_start
    # Among the events of one level, starts and their ends alternate.
    by_level = np.argsort(level.astype(np.uint16), kind="stable")
    subject = np.cumsum(is_start) - 1
    level_order = subject[by_level[0::2]]
    closes = np.empty_like(opens)
    closes[level_order] = by_level[1::2]
    subject[closes] = elements
    depth = level[opens]
    # A parent is the latest element of the level above.
    places = (depth * len(opens) + elements)[level_order]
    parent = np.zeros_like(opens)
    parent[level_order[1:]] = level_order[np.searchsorted(places, places[1:] - len(opens)) - 1]
    return Document(
        kinds=[kind if len(kind[1]) < _MAX_CLASS_CHARACTERS else _shortened(kind) for kind in recorder.kinds],
        kind=np.fromiter(recorder.kind, np.intp),
        attributes=recorder.attributes,
        telling=recorder.telling,
        elements=elements,
        parent=parent,
        depth=depth,
        opens=opens,
        closes=closes,
        after=elements + (closes - opens + 1) // 2,
        subject=subject,
        owner=np.where(is_start, subject, parent[subject]),
        pieces=pieces,
        stream_fallbacks=recorder.stream_fallbacks,
    )
