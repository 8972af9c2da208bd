"""Pages attached with `#`, which the host has already loaded in its own way. Runs in a worker."""

import re
from html import escape

from webpage_assistant.catalogue.causes import Cause, Reason
from webpage_assistant.cleaning.cleaner import examine
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.links.address import parse_address
from webpage_assistant.results import Failure, Layout, Page
from webpage_assistant.text.characters import strip_invisible

_ERROR_PAGE_LENGTH = 2000
_SHORTEST_RIVAL_TEXT = 200
_STATUS_PAGE_WORDS = re.compile(
    r"\W*(?:[345]\d\d\b|(?:error|moved|found|redirecting|forbidden|unauthori[sz]ed|not found|access denied"
    r"|bad gateway|service unavailable|internal server error|too many requests)\b)",
    re.I,
)


def attached_page(item: Json, our_failure: Failure | None) -> Page | None:
    """The host's text as a page, unless it is only the error or the bot check that we met too."""
    file = item.get("file") or {}
    text = strip_invisible(str((file.get("data") or {}).get("content") or "")).strip()
    our_reason = our_failure.reason if our_failure and our_failure.cause != Cause.NO_SUCH_HOST else None
    site_answered_us = our_reason in (Reason.REFUSED, Reason.SITE_ERROR, Reason.NO_TEXT)
    if our_reason == Reason.NOT_FOUND or len(text) < (_SHORTEST_RIVAL_TEXT if site_answered_us else 1):
        return None
    url = str(parse_address(item["url"]))
    if len(text) < _ERROR_PAGE_LENGTH:
        as_html = examine("".join(f"<p>{escape(line)}</p>" for line in text.splitlines()), url)
        is_status_page = len(text) < 2 * _SHORTEST_RIVAL_TEXT and _STATUS_PAGE_WORDS.match(text)
        if as_html.barrier or as_html.needs_script or is_status_page:
            return None
    name = " ".join(strip_invisible(str(item.get("name") or "")).split())[:200]
    return Page(url, "" if "://" in name else name, re.sub(r"\n\s*\n", "\n\n", text), layout=Layout.LINES)
