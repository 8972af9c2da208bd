"""Stores an answer's statuses and sources behind its back, several at once: a write is of the whole chat."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine

from webpage_assistant.host.openwebui.internals import Edit

# By then the model has been asked, and there is nothing to do but wait for it.
DELAY_SECONDS = 0.1
# SQLite lets waiting writers in by chance and refuses them after 5 seconds, so ours queue here instead.
_database = asyncio.Lock()
# The event loop holds a task only weakly.
_tasks: set["asyncio.Task[None]"] = set()
log = logging.getLogger("webpage_assistant")


def in_background(work: Coroutine[None, None, None]) -> "asyncio.Task[None]":
    task = asyncio.create_task(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


class Writes:
    """Those of one answer. They are made in order, and also if the answer is stopped."""

    def __init__(self, store: Callable[[list[Edit]], Awaitable[None]]) -> None:
        self._store = store
        self._waiting: list[Edit] = []

    def add(self, edit: Edit, *, after: float = DELAY_SECONDS) -> None:
        self._waiting.append(edit)
        in_background(self._store_all(after))

    async def finish(self) -> None:
        """Due before the host stores anything of its own in the answer, or shows it as done."""
        if self._waiting:
            await asyncio.shield(in_background(self._store_all(after=0)))

    async def _store_all(self, after: float) -> None:
        await asyncio.sleep(after)
        async with _database:
            if edits := self._waiting.copy():
                try:
                    await self._store(edits)
                except Exception as error:  # The answer goes on, and its next write takes these along.
                    log.error("statuses or sources could not be stored (%s)", type(error).__name__)
                else:
                    del self._waiting[: len(edits)]
