"""Opens a PDF, reads its pages while there is time, and says which it could not."""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, groupby, islice
from typing import Any

from pypdf import PdfReader
from pypdf.errors import DependencyError

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.catalogue.formats import (
    AND_MORE,
    PAGE_MARK,
    PDF_DAMAGED_PAGE,
    PDF_OUT_OF_TIME,
    PDF_PICTURE,
    PDF_UNREAD_PAGES,
)
from webpage_assistant.cleaning.writing.escaping import escape_inline
from webpage_assistant.cleaning.writing.limit import check_text_size
from webpage_assistant.formats.bodies import TITLE_LENGTH, Download, Reading
from webpage_assistant.formats.pdf.content import Canvas
from webpage_assistant.formats.pdf.fonts import UNKNOWN, Font, entry
from webpage_assistant.formats.pdf.lines import Line, lines_of
from webpage_assistant.formats.pdf.prose import Heading, Writer, without_running_heads
from webpage_assistant.results import Gap, Page, UnreadableError
from webpage_assistant.text.characters import plain_line

MAX_PDF_PAGES = 5000
# So that one map or hostile page does not take the time of all the others.
_PAGE_SECONDS = 3
# The rest is for writing the pages out.
_READING_SHARE = 0.75
_OUTLINE_SHARE = 0.1
# Of a page's characters. A few unknown symbols are usual in formulas.
_UNKNOWN_SHARE = 0.2
# Of a file's pages. A few pictures are usual: a cover, a plate.
_PICTURE_SHARE = 0.2
# A scan may bear a page number or a stamp in real text.
_STAMP_LENGTH = 60
_LISTED_RANGES = 20
_NAMED_PAGES = 10
_NO_TITLE = re.compile(r"untitled|microsoft \w+ - |.*\.(?:docx?|pdf|dvi|tex|indd|qxd|pptx?|xlsx?|odt)$", re.I)
_UNKNOWN_STRETCH = re.compile(f"{UNKNOWN}(?: ?{UNKNOWN})+")


@dataclass(frozen=True)
class _Sheet:
    number: int
    lines: list[Line]
    is_damaged: bool
    is_picture: bool


# pypdf logs where it loses data, and goes on. Its messages quote the file, so none is passed on.
_lost_data: list[object] = []
logging.getLogger("pypdf.filters").addFilter(_lost_data.append)  # type: ignore[arg-type]
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False


def read_pdf(download: Download) -> Reading:
    stop_at = time.monotonic() + download.seconds * _READING_SHARE
    reader, tree, page_count = _opened(download.body)
    pages = _named_first(enumerate(_pages_under(tree, None, set()), 1), download.named_page)
    sheets = sorted(_sheets(reader, pages, stop_at), key=lambda sheet: sheet.number)
    time_left = stop_at - time.monotonic()
    headings = _outline(reader) if time_left >= download.seconds * _OUTLINE_SHARE else {}
    title = _stated_title(reader)
    page_count = len(sheets) if time_left > 0 else max(page_count, len(sheets) + 1)  # Files miscount.
    if not any(map(_has_text, sheets)):
        if len(sheets) < page_count:
            raise UnreadableError(Cause.PDF_TOO_SLOW)
        is_damaged = not sheets or any(sheet.is_damaged and not sheet.lines for sheet in sheets)
        is_garbled = any(sheet.is_damaged for sheet in sheets)
        raise UnreadableError(
            Cause.DAMAGED_PDF if is_damaged else Cause.PDF_FONTS if is_garbled else Cause.PDF_SCAN
        )
    notes = list(_losses(sheets, page_count))
    blocks = [f"# {escape_inline(title)}", *notes] if title else notes.copy()
    size, anchors = sum(len(block) + 2 for block in blocks), []
    for sheet, text in zip(sheets, _page_texts(sheets, headings), strict=True):
        anchors.append((f"page={sheet.number}", size))
        blocks.append(text)
        size += len(text) + 2
    gaps = frozenset([Gap.UNFINISHED] if notes else [])
    return Reading(
        Page(download.url, title or _printed_title(sheets[0]), "\n\n".join(blocks), tuple(anchors), gaps=gaps)
    )


def _opened(body: bytes) -> tuple[PdfReader, Any, int]:
    """The file, the root of its tree of pages, and how many pages it claims."""
    if b"startxref" not in body:  # Like a viewer, pypdf then looks for the objects itself.
        body += b"\nstartxref\n0\n%%EOF"
    try:
        reader = PdfReader(BytesIO(body[max(0, body.find(b"%PDF-", 0, 1024)) :]))
        # Many files are encrypted only to restrict editing, and open with the empty password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise UnreadableError(Cause.LOCKED_PDF)
        tree = entry(reader.root_object, "/Pages")
        page_count = int(entry(tree, "/Count", 1))
        _check_page_count(page_count)
        return reader, tree, page_count
    except (UnreadableError, MemoryError):
        raise
    except (DependencyError, NotImplementedError):
        raise UnreadableError(Cause.PDF_CIPHER) from None
    except Exception:  # A damaged file makes pypdf raise errors of any type.
        raise UnreadableError(Cause.DAMAGED_PDF) from None


def _check_page_count(count: int) -> None:
    if count > MAX_PDF_PAGES:
        raise UnreadableError(Cause.TOO_MANY_PAGES, limit=MAX_PDF_PAGES)


def _pages_under(node: Any, resources: Any, visited: set[int]) -> Iterator[tuple[Any, Any]]:
    """Each page, or None for a lost one, with its resources. `reader.pages` can take seconds to start."""
    try:
        node = node.get_object()
        kids, resources = entry(node, "/Kids"), entry(node, "/Resources", resources)
        if not isinstance(kids, list):
            yield node if entry(node, "/Type", "/Page") == "/Page" else None, resources
        elif id(node) not in visited:
            visited.add(id(node))
            for kid in kids:
                yield from _pages_under(kid, resources, visited)
    except Exception:
        yield None, None


def _named_first(pages: Iterator[Any], named: int) -> Iterator[Any]:
    """The page that the link names, and a few after it, are read even if time runs out."""
    before = list(islice(pages, min(named, MAX_PDF_PAGES) - 1))
    return chain(islice(pages, _NAMED_PAGES), before, pages)


def _sheets(reader: PdfReader, pages: Iterator[Any], stop_at: float) -> Iterator[_Sheet]:
    fonts: dict[int, Font | None] = {}
    size, with_fields = 0, False
    with suppress(Exception):
        with_fields = bool(entry(entry(reader.root_object, "/AcroForm"), "/Fields"))
    for number, (page, resources) in pages:
        _check_page_count(number)
        canvas = Canvas(fonts, min(stop_at, time.monotonic() + _PAGE_SECONDS))
        _lost_data.clear()
        try:
            canvas.draw_page(page, resources, with_fields=with_fields)
        except Exception:  # It costs only the rest of this page.
            if time.monotonic() > stop_at:
                return
            _lost_data.append(page)
        text = "".join([run.text for run in canvas.runs])
        check_text_size(size := size + len(text))
        is_damaged = bool(_lost_data) or text.count(UNKNOWN) > _UNKNOWN_SHARE * len(text)
        is_picture = canvas.has_picture and len(text) < _STAMP_LENGTH
        yield _Sheet(number, lines_of(canvas.runs), is_damaged, is_picture)


def _has_text(sheet: _Sheet) -> bool:
    return any(character.isalnum() for line in sheet.lines for character in line.text)


def _outline(reader: PdfReader) -> dict[int | None, list[Heading]]:
    """By the index of their page. The text can do without a damaged outline."""
    headings: dict[int | None, list[Heading]] = defaultdict(list)

    def add(items: list[Any], level: int) -> None:
        for item in items:
            if isinstance(item, list):
                add(item, level + 1)
            elif title := plain_line(str(item.title or ""), TITLE_LENGTH):
                top = float(item.top) if isinstance(item.top, int | float) else None
                headings[reader.get_destination_page_number(item)].append(Heading(level, title, top))

    with suppress(Exception):
        add(reader.outline, 2)
    return headings


def _stated_title(reader: PdfReader) -> str:
    """Empty where a program has only filled in the file's name."""
    with suppress(Exception):
        title = plain_line(str(entry(reader.metadata, "/Title", "")), TITLE_LENGTH)
        return "" if _NO_TITLE.match(title) else title
    return ""


def _printed_title(sheet: _Sheet) -> str:
    """The few lines that are larger than all others."""
    lines = [line for line in sheet.lines if not line.degrees and sum(map(str.isalpha, line.text)) > 1]
    largest = max((line.size for line in lines), default=0)
    texts = [line.text for line in lines if line.size > 0.95 * largest]
    return plain_line(" ".join(texts), TITLE_LENGTH) if len(texts) < min(len(lines), 4) else ""


def _losses(sheets: list[_Sheet], page_count: int) -> Iterator[str]:
    if len(sheets) < page_count:
        yield PDF_OUT_OF_TIME.format(pages=_listed(sheets), count=page_count)
    is_part_scan = sum(sheet.is_picture for sheet in sheets) > _PICTURE_SHARE * len(sheets)
    if unread := [sheet for sheet in sheets if sheet.is_damaged or (sheet.is_picture and is_part_scan)]:
        yield PDF_UNREAD_PAGES.format(pages=_listed(unread))


def _listed(sheets: list[_Sheet]) -> str:
    """Their numbers, as in "1-4, 7"."""
    runs = groupby(enumerate(sheets), lambda pair: pair[1].number - pair[0])
    stretches = [[sheet.number for _, sheet in run] for _, run in runs]
    ranges = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in stretches]
    return ", ".join(ranges[:_LISTED_RANGES]) + AND_MORE * (len(ranges) > _LISTED_RANGES)


def _page_texts(sheets: list[_Sheet], headings: dict[int | None, list[Heading]]) -> Iterator[str]:
    pages = without_running_heads([sheet.lines for sheet in sheets])
    writer = Writer(pages)
    for sheet, lines in zip(sheets, pages, strict=True):
        blocks = [PAGE_MARK.format(number=sheet.number)]
        blocks += writer.blocks(lines, headings.get(sheet.number - 1, []))
        if sheet.is_damaged or sheet.is_picture:
            blocks.append(PDF_DAMAGED_PAGE if sheet.is_damaged else PDF_PICTURE)
        yield _UNKNOWN_STRETCH.sub(UNKNOWN, "\n\n".join(blocks))
