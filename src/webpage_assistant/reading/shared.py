"""What all the reads of both plugins share: the cache, reads in progress, and the limits on load."""

import asyncio
import sys
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass, field

from webpage_assistant.cache import BoundedCache
from webpage_assistant.fetching.slots import Slots
from webpage_assistant.reading.workers import Workers, shared_workers
from webpage_assistant.rendering.browser import Browsers
from webpage_assistant.results import Failure, Page

CACHE_BYTES = 32 * 1024 * 1024
CACHE_SECONDS = 3600
_CACHE_ENTRY_OVERHEAD = 1000
_CACHED_ITEM_BYTES = 160


@dataclass
class _JoinedRead:
    task: "asyncio.Task[Page | Failure]"
    waiters: int = 0


@dataclass
class SharedReads:
    """Its sockets, threads and processes end by themselves, so there is nothing to close."""

    cache: BoundedCache[Page | Failure] = field(
        default_factory=lambda: BoundedCache(CACHE_BYTES, CACHE_SECONDS)
    )
    slots: Slots = field(default_factory=Slots)
    workers: Workers = field(default_factory=shared_workers)
    browsers: Browsers = field(default_factory=Browsers)
    _in_progress: dict[Hashable, _JoinedRead] = field(default_factory=dict)

    def remember(self, key: Hashable, result: Page | Failure, user: str) -> None:
        size = _CACHE_ENTRY_OVERHEAD + 2 * len(result.url)
        if isinstance(result, Page):
            texts = (result.markdown, *(piece.text for piece in result.side_text))
            size += sum(map(sys.getsizeof, texts)) + _CACHED_ITEM_BYTES * (len(result.anchors) + len(texts))
        elif isinstance(self.cache.get(key), Page):
            return  # One chat's bad luck must not take the page from the others.
        self.cache.put(key, result, size, user)

    def is_in_progress(self, key: Hashable) -> bool:
        return key in self._in_progress

    async def join(
        self, key: Hashable, start: Callable[[], Coroutine[None, None, Page | Failure]]
    ) -> Page | Failure:
        """Waits for the read of `key`, starting it if need be. It is cancelled when nobody waits."""
        if key not in self._in_progress:
            self._in_progress[key] = _JoinedRead(asyncio.create_task(start()))
        read = self._in_progress[key]
        read.waiters += 1
        try:
            return await asyncio.shield(read.task)
        finally:
            read.waiters -= 1
            if not read.waiters:
                del self._in_progress[key]
                read.task.cancel()
