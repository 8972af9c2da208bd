"""A page's time, which stands still while the page waits for its turn on this server."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import Self

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import UnreadableError

MAX_WAITING_SECONDS = 60


class Deadline:
    """Raises `UnreadableError` when either the page's time or the time for waiting is used up."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        # What is left of each, by whether it is the time for waiting.
        self._left = {False: seconds, True: float(MAX_WAITING_SECONDS)}
        self._waits = 0
        self._timeout: asyncio.Timeout | None = None

    async def __aenter__(self) -> Self:
        self._timeout = await asyncio.timeout(self._seconds).__aenter__()
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        timeout, self._timeout = self._timeout, None
        assert timeout
        try:
            await timeout.__aexit__(kind, error, traceback)
        except TimeoutError:
            if self._waits:
                raise UnreadableError(Cause.SERVER_BUSY, seconds=MAX_WAITING_SECONDS) from None
            raise UnreadableError(Cause.DEADLINE, seconds=self._seconds) from None

    @property
    def remaining(self) -> float:
        """Of the page's own time."""
        self._count_waits(0)
        return self._left[False]

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._count_waits(+1)
        try:
            yield
        finally:
            self._count_waits(-1)

    def _count_waits(self, step: int) -> None:
        if self._timeout and not self._timeout.expired():
            now = asyncio.get_running_loop().time()
            self._left[self._waits > 0] = (self._timeout.when() or now) - now
            self._waits += step
            self._timeout.reschedule(now + self._left[self._waits > 0])
