"""What reading a link ends in: a page, or a failure with a reason."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from webpage_assistant.catalogue.causes import REASON_LABELS, Cause, Reason

# Room for the largest download as plain text, and for its markup.
MAX_TEXT_CHARACTERS = 12_000_000


class Layout(Enum):
    """How `Page.markdown` is to be cut."""

    MARKDOWN = auto()
    LINES = auto()  # Plain text, JSON or source code, as the site sent it.
    ROWS = auto()  # CSV or TSV, under its header row.


class Gap(StrEnum):
    """What a page lacks although it was read. Its text tells the model; the status tells the user."""

    PAYWALL = auto()
    NEXT_PAGE = auto()
    UNFINISHED = auto()  # Time ran out, or parts of the file could not be read.


class SideText(NamedTuple):
    """A piece of visible text that was not taken for main text. A tuple pickles quickly."""

    text: str
    # From 0 to 1: how likely a reader is to ask for it, whatever the question.
    worth: float
    # The heading that it stands under, or what it is one of, such as "Comments".
    section: str = ""


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    markdown: str
    # Where each `#fragment` of the page points, as (fragment, offset in markdown), in page order.
    anchors: tuple[tuple[str, int], ...] = ()
    layout: Layout = Layout.MARKDOWN
    # In page order.
    side_text: tuple[SideText, ...] = ()
    gaps: frozenset[Gap] = frozenset()


@dataclass(frozen=True)
class Failure:
    url: str
    reason: Reason
    detail: str
    # None in a chat that was stored without it.
    cause: Cause | None = None

    @property
    def label(self) -> str:
        return REASON_LABELS[self.reason]


class UnreadableError(Exception):
    """Ends one read early. `particulars` fill the wording of the cause."""

    def __init__(self, cause: Cause, **particulars: object) -> None:
        super().__init__(cause)
        self.cause = cause
        self.reason = cause.reason
        self.detail = cause.wording.format(**particulars)

    def __str__(self) -> str:
        return f"{REASON_LABELS[self.reason]}: {self.detail}"

    def __reduce__(self) -> tuple[object, ...]:
        """Lets it travel from a worker process, without being worded again."""
        return Exception.__new__, (type(self),), vars(self)

    def failure(self, url: str) -> Failure:
        return Failure(url, self.reason, self.detail, self.cause)
