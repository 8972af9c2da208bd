"""What travels to a worker process and back. It needs none of the libraries that the readers use."""

import math
from dataclasses import dataclass

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.fetching.kinds import DocumentKind
from webpage_assistant.results import Page

TITLE_LENGTH = 200


@dataclass(frozen=True)
class Download:
    url: str
    kind: DocumentKind
    body: bytes
    charset: str | None = None
    # After this long, a reader that can stop early hands over what it has.
    seconds: float = math.inf
    # The page of a PDF that the link points at.
    named_page: int = 1


@dataclass(frozen=True)
class Reading:
    """A page, and for HTML what else the cleaner found."""

    page: Page
    barrier: Cause | None = None
    refresh: str | None = None
    needs_script: bool = False
    base_href: str = ""
    frame: str | None = None
