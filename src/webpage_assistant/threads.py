"""Blocking work off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

THREAD_NAME = "webpage-assistant"
_Outcome = TypeVar("_Outcome")


def in_own_thread(work: Callable[[], _Outcome]) -> "asyncio.Future[_Outcome]":
    """Runs `work` in a thread that ends with it.

    The loop's shared pool has few threads, which slow name servers would take from the whole server,
    and a pool of our own would outlive a replaced plugin.
    """
    executor = ThreadPoolExecutor(1, thread_name_prefix=THREAD_NAME)
    try:
        return asyncio.get_running_loop().run_in_executor(executor, work)
    finally:
        executor.shutdown(wait=False)
