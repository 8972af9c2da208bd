"""Hands the memory that reading has freed back to the system."""

import asyncio
import ctypes
import sys

from webpage_assistant.threads import in_own_thread

LIGHT_JOBS_PER_TRIM = 200
# By then the answer has usually begun, and no longer needs what the job made.
TRIM_DELAY_SECONDS = 2


class HeapTrimmer:
    """glibc spreads a server's threads over many heaps, and unasked it keeps each at its peak size."""

    def __init__(self) -> None:
        self._light_jobs = 0

    def note_job(self, *, heavy: bool) -> None:
        self._light_jobs += 1
        if heavy or self._light_jobs >= LIGHT_JOBS_PER_TRIM:
            self._light_jobs = 0
            asyncio.get_running_loop().call_later(TRIM_DELAY_SECONDS, in_own_thread, trim_heaps)


def trim_heaps() -> None:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))
