"""The places that a message names outright: by a `#fragment`, a heading, or the number of a page or line."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

from webpage_assistant.excerpting.dividing.outline import Outline, plain_heading
from webpage_assistant.excerpting.dividing.page_text import PageText, line_starts
from webpage_assistant.excerpting.dividing.spans import Span, merged
from webpage_assistant.excerpting.matching.request import Request, words_of
from webpage_assistant.links.address import page_in_fragment
from webpage_assistant.results import Layout, Page

MOST_PLACES = 20
_MOST_NUMBERED_LINES = 10_000
_LINE_FRAGMENT = re.compile(r"(?:L|row=)(\d{1,8})(?:C\d+)?(?:-L?(\d{1,8})(?:C\d+)?)?")
_HEADING_NUMBER = re.compile(r"\A[\d.)]+ ")
# A heading that recurs more often than this names no one place.
_MOST_NAMESAKES = 2


def named_lines(page: Page, request: Request, fragments: Iterable[str]) -> list[list[tuple[int, int]]]:
    """For each range of lines that is named and exists, the number and offset of each line."""
    if page.layout == Layout.MARKDOWN:
        return []
    found = filter(None, map(_LINE_FRAGMENT.fullmatch, fragments))
    ranges = [sorted((int(match[1]), int(match[2] or match[1]))) for match in found] + request.lines
    spans = merged((max(first, 1), min(last + 1, first + _MOST_NUMBERED_LINES)) for first, last in ranges)
    lines = (list(line_starts(page.markdown, first, end - 1)) for first, end in spans[:MOST_PLACES])
    return list(filter(None, lines))


def named_pages(page: Page, request: Request, fragments: Iterable[str]) -> list[Span]:
    """The text of each range of a PDF's pages that is named and exists."""
    ranges = [(number, number) for number in map(page_in_fragment, fragments) if number] + request.pages
    anchors = page.anchors if ranges else ()
    marks = [(number, offset) for name, offset in anchors if (number := page_in_fragment(name))]
    numbers, offsets = [number for number, _ in marks], [*(at for _, at in marks), len(page.markdown)]
    spans = [
        (offsets[bisect_right(numbers, first - 1)], offsets[bisect_right(numbers, last)])
        for first, last in ranges[:MOST_PLACES]
    ]
    return [(start, end) for start, end in spans if start < end]


def under_fragment(page: Page, shown: PageText, outline: Outline, fragment: str) -> range:
    """The section that a fragment names, by an anchor or by its heading."""
    name = unquote(fragment.partition(":~:")[0])
    if not name or page_in_fragment(name):
        return range(0)
    offset = next((shown.offset_here(at) for anchor, at in page.anchors if anchor == name), None)
    if offset is None and (slug := _slug(name)):
        offset = next((heading.start for heading in outline.headings if _slug(heading.text) == slug), None)
    return range(0) if offset is None else outline.section_from(offset)


def quoted_in(fragment: str) -> str:
    """The words of a link to a piece of text."""
    return unquote(fragment.partition(":~:text=")[2].replace("&text=", " "))


def named_sections(outline: Outline, request: Request) -> list[range]:
    """Those whose whole heading stands in the message, the longest heading first."""
    message, named = _phrase(request.words), []
    # A heading such as "More" stands in many a message that does not mean it.
    needs_keyword = bool(request.subject) and not request.names_section
    keywords = {_phrase([word]).strip() for word in request.keywords}
    for heading in outline.headings if request.words else ():
        phrase = _phrase(words_of(_HEADING_NUMBER.sub("", plain_heading(heading.text).lower())))
        is_meant = not needs_keyword or not keywords.isdisjoint(phrase.split())
        if heading.start and phrase.strip() and phrase in message and is_meant:
            named.append((phrase, heading.start))
    uses = Counter(phrase for phrase, _ in named)
    named = sorted(
        (each for each in named if uses[each[0]] <= _MOST_NAMESAKES), key=lambda each: -len(each[0])
    )
    return [outline.section_from(start) for _, start in named[:MOST_PLACES]]


def _phrase(words: Iterable[str]) -> str:
    return f" {' '.join(word.removesuffix('s') or word for word in words)} "


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "", plain_heading(text)).casefold()
