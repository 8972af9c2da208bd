"""Runs cleaning and excerpting off the event loop."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from webpage_assistant.cleaning.pacing import Checkpoint
from webpage_assistant.results import Page
from webpage_assistant.threads import in_own_thread

_Product = TypeVar("_Product")
# Even an idle pause costs 80 µs, which at every checkpoint would double the time of cleaning.
_IDLE_PAUSE_SECONDS = 0.00015
_SECONDS_BETWEEN_IDLE_PAUSES = 0.001
_HEAVY_PAGE_CHARACTERS = 500_000


class Workers:
    """Two lanes of one thread each: more threads only take the interpreter from the event loop,
    and with one lane a huge page would hold up every small one."""

    def __init__(self) -> None:
        self._light_lane = asyncio.Lock()
        self._heavy_lane = asyncio.Lock()

    async def run(self, work: Callable[[Checkpoint], _Product], *, heavy: bool) -> _Product:
        abandoned = False
        next_pause = 0.0

        def checkpoint() -> None:
            nonlocal next_pause
            if abandoned:
                raise asyncio.CancelledError
            if (paused := time.perf_counter()) >= next_pause:
                time.sleep(0)  # Hands the interpreter to the event loop, if that is waiting.
                resumed = time.perf_counter()
                loop_is_busy = resumed - paused > _IDLE_PAUSE_SECONDS
                next_pause = resumed + (0 if loop_is_busy else _SECONDS_BETWEEN_IDLE_PAUSES)

        async with self._heavy_lane if heavy else self._light_lane:
            try:
                return await in_own_thread(lambda: work(checkpoint))
            finally:
                abandoned = True


def is_heavy_page(page: Page) -> bool:
    return len(page.markdown) > _HEAVY_PAGE_CHARACTERS
