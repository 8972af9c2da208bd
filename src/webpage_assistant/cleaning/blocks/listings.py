"""Code listings, however a site sets them: their elements, their gutters, and the signs of a diff."""

import re

import numpy as np

from webpage_assistant.cleaning.parsing.document import Document, Flags
from webpage_assistant.cleaning.parsing.markup_names import (
    CHANGED_LINE_CLASS,
    CODE_CLASS,
    LINE_NUMBER_CLASS,
    LISTING_CLASS,
    LISTING_LINE_CLASS,
    PREFORMATTED_TAGS,
)

_ONLY_LINE_NUMBERS = re.compile(r"[\d\s]*")
_KEEPS_WHITESPACE = re.compile(r"white-space: ?pre(?!-)")
_TOKEN_TAGS = ("span", "code", "br", "b", "i", "em", "strong", "font")


def find_listings(document: Document) -> Flags:
    """The elements whose whitespace counts. Those set as tables are found with the other tables."""
    listings = document.tagged(*PREFORMATTED_TAGS, "textarea")
    boxes = document.tagged("div", "code") & (document.text_sizes > 0) & ~document.within(listings)
    parts = ~document.tagged(*_TOKEN_TAGS)
    boxes &= document.subtree_sum(parts) == parts  # They hold nothing but coloured tokens.
    named = document.classed(
        lambda name: ("code" in name or "pre" in name or "hljs" in name) and LISTING_CLASS.search(name), boxes
    )
    named |= boxes & document.flags([element for element, _ in document.values_of("data-lang")])
    listings |= with_several_lines(document, named | document.with_style(_KEEPS_WHITESPACE, boxes))
    lines = document.classed(
        lambda name: "line" in name and LISTING_LINE_CLASS.search(name), document.tagged("div")
    )
    if lines.any():
        children = np.bincount(document.parent, minlength=len(document))
        count = np.bincount(document.parent[lines], minlength=len(document))
        # A rendered Markdown file has such classes too, on its paragraphs.
        listings |= (count > 1) & (count == children) & ~document.holding(document.tagged("p", "pre"))
    return listings


def with_several_lines(document: Document, among: Flags) -> Flags:
    return document.flags([at for at in document.each(among) if "\n" in document.opening_text(at)])


def find_line_numbers(document: Document, listings: Flags) -> Flags:
    """The gutters in and beside listings."""
    frames = document.tagged("table", "code") | listings
    beside = listings[document.next_sibling]
    framed = document.within(frames)
    gutters = document.classed(LINE_NUMBER_CLASS.search, framed | beside)
    if gutters.any():  # A timetable has line numbers too.
        has_code = document.tagged("code") | listings | document.classed(CODE_CLASS.search, framed)
        gutters &= beside | document.holding(has_code)[document.nearest(frames)]
    for element in document.each(gutters):
        gutters[element] = bool(_ONLY_LINE_NUMBERS.fullmatch(document.opening_text(element)))
    return gutters


def find_painted_copies(document: Document, hidden: Flags) -> Flags:
    """A file view lays coloured lines, often only those in sight, over a field that has the whole text."""
    fields = document.tagged("textarea") & ~hidden
    following = document.next_sibling[fields].tolist()
    return document.flags([at for at in following if document.attributes[at].get("aria-hidden") == "true"])


def diff_signs(document: Document, is_listing: Flags, pieces: list[str]) -> dict[int, str]:
    """New pieces, by event: the `+` and `-` that a diff shows by colour or by a style sheet."""
    in_listing = document.within(is_listing)
    lines = in_listing & ~is_listing & document.tagged("td", "tr", "div", "span") & (document.text_sizes > 0)
    changed = document.classed(_is_changed_line, lines)
    signs = {}
    for line in document.each(changed & ~document.within(changed)[document.parent]):
        start, end = document.opens.item(line), document.closes.item(line)
        found = CHANGED_LINE_CLASS.search(document.classes(line).lower())
        sign = "+" if found and found[1] else "-"
        worded = next((event for event in range(start, end) if pieces[event].strip()), start)
        while worded > start and pieces[worded - 1] and "\n" not in pieces[worded - 1]:
            worded -= 1
        if not pieces[worded].lstrip().startswith(sign):
            signs[worded] = sign + pieces[worded]
    return signs


def _is_changed_line(name: str) -> bool:
    """A changed word within a line has none of these in its name."""
    return ("line" in name or "code" in name or "diff" in name) and bool(CHANGED_LINE_CLASS.search(name))
