"""Bounds the downloads in flight, and with them sockets and memory."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.fetching.deadline import Deadline
from webpage_assistant.results import UnreadableError

MAX_WAITING_READS = 2000
MAX_READS_PER_USER = 100
MAX_READS_PER_HOST = 128
MAX_READS_IN_FLIGHT = 256
MAX_LARGE_BODIES_PER_USER = 4
MAX_LARGE_BODIES = 8
LARGE_BODY_BYTES = 2 * 1024 * 1024


class Slots:
    """The narrowest queue comes first, so that no user and no slow site can fill the slots of all."""

    def __init__(self) -> None:
        self._admitted: Counter[str] = Counter()
        self._queues: WeakValueDictionary[tuple[str, str], asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def for_read(self, user: str, host: str, deadline: Deadline) -> AsyncIterator[None]:
        if self._admitted[user] >= MAX_WAITING_READS:
            raise UnreadableError(Cause.TOO_MANY_READS)
        self._admitted[user] += 1
        limits = {
            ("user", user): MAX_READS_PER_USER,
            ("host", host): MAX_READS_PER_HOST,
            ("all", ""): MAX_READS_IN_FLIGHT,
        }
        try:
            async with self._holding(limits, deadline):
                yield
        finally:
            self._admitted -= Counter([user])

    @asynccontextmanager
    async def for_large_body(self, user: str, deadline: Deadline) -> AsyncIterator[None]:
        limits = {("large", user): MAX_LARGE_BODIES_PER_USER, ("all large", ""): MAX_LARGE_BODIES}
        async with self._holding(limits, deadline):
            yield

    @asynccontextmanager
    async def _holding(self, limits: dict[tuple[str, str], int], deadline: Deadline) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            with deadline.paused():
                for queue, limit in limits.items():
                    await held.enter_async_context(self._queues.setdefault(queue, asyncio.Semaphore(limit)))
            yield
