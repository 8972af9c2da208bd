"""Stores an answer's statuses and sources behind its back: the host rewrites the whole chat for each."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine

# By then the site or the model has been asked, and there is nothing to do but wait for it.
DELAY_SECONDS = 0.1
# SQLite lets waiting writers in by chance and refuses them after 5 seconds, so ours queue here instead.
_database = asyncio.Lock()
# The event loop holds a task only weakly.
_tasks: set["asyncio.Task[None]"] = set()


def in_background(work: Coroutine[None, None, None]) -> "asyncio.Task[None]":
    task = asyncio.create_task(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


class Writes:
    """Those of one answer. They are made in order, and also if the answer is stopped."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], Awaitable[object]]] = deque()

    def add(self, write: Callable[[], Awaitable[object]]) -> None:
        self._waiting.append(write)
        in_background(self._make_all(after=DELAY_SECONDS))

    async def finish(self) -> None:
        """Due before the host stores anything of its own in the answer, or shows it as done."""
        if self._waiting:
            await asyncio.shield(in_background(self._make_all(after=0)))

    async def _make_all(self, after: float) -> None:
        await asyncio.sleep(after)
        async with _database:
            while self._waiting:
                try:
                    await self._waiting[0]()
                finally:
                    self._waiting.popleft()
