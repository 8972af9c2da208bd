"""The one record of what has become of each link in a chat."""

from dataclasses import dataclass, field
from enum import Enum, auto

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.excerpting.wishes import Span
from webpage_assistant.host.openwebui.internals import Json
from webpage_assistant.links.address import page_key, without_credentials
from webpage_assistant.results import Failure, Page, UnreadableError


class Standing(Enum):
    """Where a link stood before this answer."""

    NEW = auto()  # In the message being answered.
    READ = auto()
    FAILED = auto()
    PENDING = auto()  # Among the latest links, which never got an outcome.
    UNOPENED = auto()  # Older, and without an outcome.
    UNKNOWN = auto()  # In an unsaved chat of which nothing is remembered.


@dataclass(eq=False)
class Link:
    address: str
    standing: Standing = Standing.NEW
    alternatives: tuple[str, ...] = ()
    fragments: tuple[str, ...] = ()
    # The host's item, for a page attached with `#`.
    attachment: Json | None = None
    # Whether its text has ever been in this chat's prompts, and which of it.
    was_shown: bool = False
    last_shown: tuple[Span, ...] = ()
    seen: tuple[Span, ...] = ()
    # None while it is not open. An earlier failure stays here.
    result: Page | Failure | None = None
    # Whether this answer has to tell the user of the result.
    is_news: bool = False
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = page_key(self.address)

    @property
    def page(self) -> Page | None:
        return self.result if isinstance(self.result, Page) else None

    @property
    def failure(self) -> Failure | None:
        return self.result if isinstance(self.result, Failure) else None

    @property
    def calls_for_care(self) -> bool:
        """Whether a page may have a say in the answer, or a tool could open what was ruled out."""
        if self.standing == Standing.FAILED and self.failure:
            return self.was_shown or self.failure.reason == Reason.NOT_ALLOWED
        return True

    def failed(self, error: UnreadableError) -> Failure:
        return error.failure(without_credentials(self.address))

    def settle(self, result: Page | Failure) -> None:
        self.result, self.is_news = result, True
