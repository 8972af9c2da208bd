"""What runs inside a worker process: one job after another, within limits of memory and time."""

import ctypes
import faulthandler
import gc
import mmap
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import UnreadableError

MAX_MEGABYTES = 1024
# A heap keeps the size of its largest page, so a worker that has grown past this makes way for a new one.
_WORN_MEGABYTES = 160
# The server kills a late worker itself. This ends one whose server is gone, and is above any page timeout.
_LONGEST_JOB_SECONDS = 70
# In a crowd the server must come first: while it waits for a core, it holds the lock on its database.
_NICENESS = 10
_PACKAGE = __name__.partition(".")[0]
# What the jobs for an ordinary page need.
_PRELOADED = ("formats.table", "composing.room", "composing.queries")
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Named:
    """A function of this package that only the worker imports, with the libraries behind it."""

    module: str
    name: str

    def __call__(self, *arguments: object) -> Any:
        return getattr(import_module(f"{_PACKAGE}.{self.module}"), self.name)(*arguments)


@dataclass(frozen=True)
class Reply:
    value: object = None
    error: UnreadableError | None = None
    is_worn: bool = False


def serve() -> None:
    # Whatever a library prints must not get among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _confine()
    gc.disable()  # What is loaded now stays for good.
    Named("cleaning.cleaner", "clean")(b"<p>A first page loads the libraries and the scorer.", "")
    for module in _PRELOADED:
        import_module(f"{_PACKAGE}.{module}")
    gc.freeze()
    gc.enable()
    reply = Reply()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
            del reply
            reply = _reply_to(*pickle.load(sys.stdin.buffer))


def _reply_to(function: Callable[..., object], arguments: tuple[object, ...]) -> Reply:
    # Unlike a thread or a signal handler, this also ends a job that holds the interpreter.
    faulthandler.dump_traceback_later(_LONGEST_JOB_SECONDS, exit=True)
    value = error = None
    try:
        value = function(*arguments)
    except UnreadableError as refusal:
        error = refusal.with_traceback(None)
    except MemoryError:
        error = UnreadableError(Cause.TOO_MUCH_MEMORY, megabytes=MAX_MEGABYTES)
    except Exception as fault:  # Its message is left out, because it may quote the address.
        error = UnreadableError(Cause.PROCESSING_FAILED, error=type(fault).__name__)
    faulthandler.cancel_dump_traceback_later()
    return Reply(value, error, _is_worn())


def _confine() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then closes the pipe.
    if sys.platform != "win32":
        os.nice(_NICENESS)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The operator's own limit is lower.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEGABYTES << 20, MAX_MEGABYTES << 20))
        with suppress(OSError):  # A worker that wakes would otherwise push the server off its core.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def _is_worn() -> bool:
    try:
        resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
    except OSError:
        return False
    return resident_pages * mmap.PAGESIZE > _WORN_MEGABYTES << 20
