"""Under which settings, and with which means, one answer reads."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import TypeVar

from webpage_assistant.cache import BoundedCache
from webpage_assistant.catalogue.english import FILTER_NAME, PIPE_NAME
from webpage_assistant.fetching.deadline import Deadline
from webpage_assistant.host.turn.records import Record
from webpage_assistant.reading.shared import SharedReads
from webpage_assistant.settings import Settings

_MEMORY_BYTES = 8 * 1024 * 1024
_MEMORY_SECONDS = 24 * 3600
_Product = TypeVar("_Product")


class Mode(Enum):
    ALWAYS = auto()
    ON_DEMAND = auto()
    OFF = auto()  # By the admin, whose tools stay as they are.
    OFF_BY_USER = auto()  # The user wants no link opened, by any tool.


@dataclass(frozen=True)
class Shared:
    """What all answers of both plugins share."""

    reads: SharedReads = field(default_factory=SharedReads)
    # The records of answers in chats that are not saved.
    memory: BoundedCache[Record] = field(default_factory=lambda: BoundedCache(_MEMORY_BYTES, _MEMORY_SECONDS))


@cache
def shared() -> Shared:
    return Shared()


@dataclass(frozen=True)
class Rules:
    settings: Settings
    mode: Mode
    is_pipe: bool
    user_id: str

    @property
    def reads(self) -> bool:
        return self.mode in (Mode.ALWAYS, Mode.ON_DEMAND)

    @property
    def function(self) -> str:
        """The one whose valves hold."""
        return PIPE_NAME if self.is_pipe else FILTER_NAME

    async def in_worker(self, function: Callable[..., _Product], *arguments: object) -> _Product:
        """Raises `UnreadableError` if it takes longer than a page may."""
        async with Deadline(self.settings.page_timeout_seconds) as deadline:
            return await shared().reads.workers.run(
                function, *arguments, deadline=deadline, user=self.user_id
            )
