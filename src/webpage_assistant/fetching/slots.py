"""Bounds the downloads in flight, and with them sockets and memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import UnreadableError

MAX_WAITING_READS = 2000
MAX_READS_IN_FLIGHT = 256
MAX_READS_PER_HOST = 100
MAX_LARGE_BODIES = 8
LARGE_BODY_BYTES = 2 * 1024 * 1024


class Slots:
    def __init__(self) -> None:
        self._admitted = 0
        self._reads = asyncio.Semaphore(MAX_READS_IN_FLIGHT)
        self._hosts: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self.large_bodies = asyncio.Semaphore(MAX_LARGE_BODIES)

    @asynccontextmanager
    async def for_read(self, host: str) -> AsyncIterator[None]:
        if self._admitted >= MAX_WAITING_READS:
            raise UnreadableError(Cause.TOO_MANY_READS)
        self._admitted += 1
        try:
            # The host's queue comes first, so one slow site cannot fill the slots of all the others.
            async with self._hosts.setdefault(host, asyncio.Semaphore(MAX_READS_PER_HOST)), self._reads:
                yield
        finally:
            self._admitted -= 1
