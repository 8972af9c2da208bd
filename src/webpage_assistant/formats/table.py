"""Which reader takes which kind of body."""

import time
from dataclasses import replace
from importlib import import_module

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.cleaning.cleaner import examine
from webpage_assistant.cleaning.writing.limit import check_text_size
from webpage_assistant.fetching.kinds import DocumentKind
from webpage_assistant.formats.bodies import Download, Reading
from webpage_assistant.results import UnreadableError

# By module and function, so that each is loaded only when a link needs it.
_READERS = {
    DocumentKind.MARKDOWN: ("markdown", "read_markdown"),
    DocumentKind.TEXT: ("plain", "read_lines"),
    DocumentKind.ROWS: ("plain", "read_rows"),
    DocumentKind.FEED: ("feeds", "read_feed"),
    DocumentKind.NOTEBOOK: ("notebooks", "read_notebook"),
    DocumentKind.PDF: ("pdf.document", "read_pdf"),
}


def read_body(download: Download) -> Reading:
    reading = _read_html(download) if download.kind == DocumentKind.HTML else _read_other(download)
    check_text_size(len(reading.page.markdown))
    return reading


def _read_html(download: Download) -> Reading:
    found = examine(download.body, download.url, charset=download.charset)
    return Reading(found.page, found.barrier, found.refresh, found.needs_script, found.base_href, found.frame)


def _read_other(download: Download) -> Reading:
    module, function = _READERS[download.kind]
    stop_at = time.monotonic() + download.seconds  # On a busy machine the import alone takes seconds.
    try:
        read = getattr(import_module(f"{__package__}.{module}"), function)
    except ImportError:  # No other library may be missing.
        raise UnreadableError(Cause.NO_PYPDF) from None
    reading: Reading = read(replace(download, seconds=stop_at - time.monotonic()))
    return reading
