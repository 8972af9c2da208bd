"""Which reader takes which kind of body."""

import time
from collections.abc import Callable
from dataclasses import replace

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.cleaner import examine
from webpage_assistant.fetching.kinds import DocumentKind
from webpage_assistant.formats.bodies import Download, Reading
from webpage_assistant.formats.feeds import read_feed
from webpage_assistant.formats.markdown import read_markdown
from webpage_assistant.formats.notebooks import read_notebook
from webpage_assistant.formats.plain import check_text_size, read_lines, read_rows
from webpage_assistant.results import UnreadableError


def _read_html(download: Download) -> Reading:
    found = examine(download.body, download.url, charset=download.charset)
    return Reading(found.page, found.barrier, found.refresh, found.needs_script, found.base_href, found.frame)


def _read_pdf(download: Download) -> Reading:
    started = time.monotonic()  # On a busy machine the import alone takes seconds.
    try:
        from webpage_assistant.formats.pdf.document import read_pdf
    except ImportError:
        raise UnreadableError(Cause.NO_PYPDF) from None
    return read_pdf(replace(download, seconds=download.seconds - (time.monotonic() - started)))


_READERS: dict[DocumentKind, Callable[[Download], Reading]] = {
    DocumentKind.HTML: _read_html,
    DocumentKind.MARKDOWN: read_markdown,
    DocumentKind.TEXT: read_lines,
    DocumentKind.ROWS: read_rows,
    DocumentKind.FEED: read_feed,
    DocumentKind.NOTEBOOK: read_notebook,
    DocumentKind.PDF: _read_pdf,
}


def read_body(download: Download) -> Reading:
    reading = _READERS[download.kind](download)
    check_text_size(len(reading.page.markdown))
    return reading
