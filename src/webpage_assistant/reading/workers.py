"""Runs parsing, cleaning and excerpting in other processes, where no page can stall the server."""

import logging
import os
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, TypeVar, cast

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.reading.worker_loop import Reply
from webpage_assistant.reading.worker_process import WorkerLostError, WorkerProcess
from webpage_assistant.results import UnreadableError
from webpage_assistant.threads import THREAD_NAME

if TYPE_CHECKING:
    from webpage_assistant.fetching.deadline import Deadline

MAX_CORES = 4
IDLE_SECONDS = 30
# Most pages are done sooner than this, and are not worth starting another process.
_GROWING_SECONDS = 0.02
# An abandoned job may end by itself in less time than a new process takes to start.
_GRACE_SECONDS = 0.2

_Product = TypeVar("_Product")
log = logging.getLogger("webpage_assistant")


@dataclass(eq=False)
class _Job:
    call: tuple[Callable[..., object], tuple[object, ...]]
    user: str
    taken: Future[None] = field(default_factory=Future)
    reply: Future[Reply] = field(default_factory=Future)
    worker: WorkerProcess | None = None


class Workers:
    """One user may have a worker for each core. There is one more, so that no user can hold them all.

    Each process is served by a thread, which starts it, feeds it and ends it. The thread then waits to serve
    another: a new thread would get another of glibc's heaps, and each heap keeps the size of its pages.
    """

    def __init__(self, cores: int | None = None) -> None:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._cores = cores or min(usable or 1, MAX_CORES)
        self._changed = threading.Condition()
        # By user. The one whose turn is next comes first.
        self._waiting: dict[str, deque[_Job]] = {}
        self._running: Counter[str] = Counter()
        # The last one takes the next job: its caches are the warmest, and the others get to leave.
        self._idle: list[WorkerProcess] = []
        # One for each thread without a process. Its result says whether to start one or to end.
        self._recalls: list[Future[bool]] = []
        self._count = self._free = self._generation = self._keepers = 0

    async def run(
        self, function: Callable[..., _Product], *arguments: object, deadline: "Deadline", user: str = ""
    ) -> _Product:
        """Raises `UnreadableError` if the job fails. Cancelling it kills its worker."""
        import asyncio  # The command starts a worker first, and loads this meanwhile.

        async def grow_meanwhile() -> None:
            for doublings in range(10):
                await asyncio.sleep(_GROWING_SECONDS * 2**doublings)
                self._grow()

        job = _Job((function, arguments), user)
        with self._changed:
            self._waiting.setdefault(user, deque()).append(job)
            self._changed.notify_all()
            self.warm_up()
        growing = asyncio.create_task(grow_meanwhile())
        try:
            with deadline.paused():
                await asyncio.wrap_future(job.taken)
            reply = await asyncio.wrap_future(job.reply)
        finally:
            growing.cancel()
            self._abandon(job)
        if reply.error:
            raise reply.error
        return cast(_Product, reply.value)

    def warm_up(self) -> None:
        with self._changed:
            if not self._count:
                self._grow()

    def keep_warm(self) -> None:
        """One worker stays until each such call has had its `let_go`."""
        with self._changed:
            self._keepers += 1
            self.warm_up()

    def let_go(self) -> None:
        """Today's workers all leave after their jobs. A new one starts if one is still to be kept."""
        with self._changed:
            self._keepers -= 1
            self._generation += 1
            while self._recalls:
                self._recalls.pop().set_result(False)
            self._changed.notify_all()

    def _grow(self) -> None:
        with self._changed:
            if not self._free and self._count <= self._cores:
                self._count += 1
                self._free += 1
                if self._recalls:
                    self._recalls.pop().set_result(True)
                else:
                    threading.Thread(target=self._serve, name=THREAD_NAME, daemon=True).start()

    def _abandon(self, job: _Job) -> None:
        def kill() -> None:
            with self._changed:
                if job.worker:
                    job.worker.kill()

        with self._changed:
            if job.worker:
                timer = threading.Timer(_GRACE_SECONDS, kill)
                timer.daemon = True
                timer.start()
            elif job in self._waiting.get(job.user, ()):
                self._remove(job)

    def _serve(self) -> None:
        while self._leave(has_started=self._serve_one_process()).result():
            pass

    def _serve_one_process(self) -> bool:
        generation, has_started = self._generation, False
        try:
            with closing(WorkerProcess()) as worker:
                worker.load()
                has_started = True
                while (job := self._next_job(worker, generation)) and self._carry_out(job, worker):
                    del job  # Its page need not wait for the next job.
        except Exception:
            if generation == self._generation:  # Otherwise the plugin has been unloaded meanwhile.
                log.exception("a worker process could not be started")
        return has_started

    def _next_job(self, worker: WorkerProcess, generation: int) -> _Job | None:
        """None when the worker is to leave."""
        leaves_at = time.monotonic() + IDLE_SECONDS
        with self._changed:
            self._idle.append(worker)
            try:
                while generation == self._generation and worker.is_alive:
                    if worker is self._idle[-1] and (job := self._first_in_line()):
                        if self._take(job):
                            job.worker = worker
                            self._running[job.user] += 1
                            self._free -= 1
                            return job
                    elif (seconds := leaves_at - time.monotonic()) > 0:
                        self._changed.wait(seconds)
                    elif self._keepers and self._idle == [worker] and not self._running:
                        leaves_at = time.monotonic() + IDLE_SECONDS
                    else:
                        break
            finally:
                self._idle.remove(worker)
                self._changed.notify_all()
        return None

    def _first_in_line(self) -> _Job | None:
        users = (user for user in self._waiting if self._running[user] < self._cores)
        user = min(users, key=self._running.__getitem__, default=None)
        return None if user is None else self._waiting[user][0]

    def _take(self, job: _Job) -> bool:
        """False if nobody waits for the job any more."""
        self._remove(job)
        if is_wanted := job.taken.set_running_or_notify_cancel():
            job.reply.set_running_or_notify_cancel()
            job.taken.set_result(None)
        return is_wanted

    def _remove(self, job: _Job) -> None:
        """The user's other jobs go to the back of the line."""
        jobs = self._waiting.pop(job.user)
        jobs.remove(job)
        if jobs:
            self._waiting[job.user] = jobs

    def _carry_out(self, job: _Job, worker: WorkerProcess) -> bool:
        """Whether the worker is fit for more."""
        try:
            reply = worker.exchange(job.call)
        except WorkerLostError:
            reply = Reply(error=UnreadableError(Cause.WORKER_LOST), is_worn=True)
        with self._changed:
            job.worker = None
            self._running -= Counter([job.user])
            self._free += 1
        job.reply.set_result(reply)
        return not reply.is_worn

    def _leave(self, *, has_started: bool) -> Future[bool]:
        recall: Future[bool] = Future()
        with self._changed:
            if self._keepers:
                self._recalls.append(recall)
            else:
                recall.set_result(False)
            self._count -= 1
            self._free -= 1
            self._changed.notify_all()
            if has_started and (self._waiting or (self._keepers and not self._count)):
                self._grow()
            while self._waiting and not self._count:
                if self._take(job := next(iter(self._waiting.values()))[0]):
                    job.reply.set_result(Reply(error=UnreadableError(Cause.NO_WORKER)))
        return recall


def shared_workers() -> Workers:
    """Those of all readers in this process, which compete for the same cores."""
    return _workers_of(os.getpid())


@cache
def _workers_of(_process_id: int) -> Workers:
    """A fork has none of its parent's threads, and so needs workers of its own."""
    return Workers()
