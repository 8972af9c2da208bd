"""What reading a link ends in: a page, or a failure with a reason."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    INVALID_ADDRESS = "invalid_address"
    NOT_HTTP = "not_http"
    PRIVATE_ADDRESS = "private_address"
    NOT_FOUND = "not_found"
    REFUSED = "refused"
    SITE_ERROR = "site_error"
    TIMEOUT = "timeout"
    NOT_A_PAGE = "not_a_page"
    NO_TEXT = "no_text"
    OVER_LIMIT = "over_limit"
    TOO_LARGE = "too_large"
    NOT_ALLOWED = "not_allowed"


REASON_LABELS = {
    Reason.INVALID_ADDRESS: "Not a valid web address",
    Reason.NOT_HTTP: "Not an http or https link",
    Reason.PRIVATE_ADDRESS: "Internal or private address",
    Reason.NOT_FOUND: "Page does not exist",
    Reason.REFUSED: "Access refused",
    Reason.SITE_ERROR: "Site error",
    Reason.TIMEOUT: "Took too long",
    Reason.NOT_A_PAGE: "Not a web page",
    Reason.NO_TEXT: "No readable text",
    Reason.OVER_LIMIT: "Over the link limit",
    Reason.TOO_LARGE: "Page too large",
    Reason.NOT_ALLOWED: "Not allowed",
}


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    markdown: str
    # Where each `#fragment` of the page points, as (fragment, offset in markdown), in page order.
    anchors: tuple[tuple[str, int], ...] = ()
    # False for JSON and plain text, which `markdown` holds as the site sent them.
    is_markup: bool = True


@dataclass(frozen=True)
class Failure:
    url: str
    reason: Reason
    detail: str

    @property
    def label(self) -> str:
        return REASON_LABELS[self.reason]


class UnreadableError(Exception):
    """Ends one read early. The reader turns it into a `Failure`."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(f"{REASON_LABELS[reason]}: {detail}")
        self.reason = reason
        self.detail = detail
