"""Runs cleaning and excerpting off the event loop."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from webpage_assistant.reading.heaps import HeapTrimmer
from webpage_assistant.results import Page
from webpage_assistant.threads import THREAD_NAME

Checkpoint = Callable[[], None]
_Product = TypeVar("_Product")
# Even an idle pause costs 0.08 ms, which at every checkpoint would double the time of cleaning.
_IDLE_PAUSE_SECONDS = 0.00015
_SECONDS_BETWEEN_IDLE_PAUSES = 0.001
_IDLE_THREAD_SECONDS = 1
_HEAVY_PAGE_CHARACTERS = 500_000


class _Lane:
    """One thread, which ends soon after its last job, so a replaced plugin leaves none behind.

    A new thread for every job would take a new heap each time, and each heap keeps its peak size.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._executor: ThreadPoolExecutor | None = None
        self._jobs = 0
        self._ending: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[], _Product]) -> _Product:
        loop = asyncio.get_running_loop()
        if self._ending:
            self._ending.cancel()
        self._executor = self._executor or ThreadPoolExecutor(1, thread_name_prefix=THREAD_NAME)
        self._jobs += 1
        # The Pipe and the Filter share nothing but the loop. At once they take longer than in turn.
        turns = vars(loop).setdefault(f"{THREAD_NAME}-{self._name}", asyncio.Lock())
        try:
            async with turns:
                return await loop.run_in_executor(self._executor, work)
        finally:
            self._jobs -= 1
            if not self._jobs:
                self._ending = loop.call_later(_IDLE_THREAD_SECONDS, self._end_thread)

    def _end_thread(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False)
        self._executor = self._ending = None


class Workers:
    """Two lanes of one thread each: more threads only take the interpreter from the event loop,
    and with one lane a huge page would hold up every small one."""

    def __init__(self) -> None:
        self._light_lane = _Lane("light")
        self._heavy_lane = _Lane("heavy")
        self._heaps = HeapTrimmer()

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

        try:
            return await (self._heavy_lane if heavy else self._light_lane).run(lambda: work(checkpoint))
        finally:
            abandoned = True
            self._heaps.note_job(heavy=heavy)


def is_heavy_page(page: Page) -> bool:
    return len(page.markdown) > _HEAVY_PAGE_CHARACTERS
