"""A cache bounded in bytes and in age."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

_Cached = TypeVar("_Cached")


class BoundedCache(Generic[_Cached]):
    def __init__(self, max_bytes: int, max_age: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._max_bytes = max_bytes
        self._max_age = max_age
        self._clock = clock
        self._entries: OrderedDict[Hashable, tuple[_Cached, int, float]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.RLock()

    def get(self, key: Hashable, max_age: float = float("inf")) -> _Cached | None:
        with self._lock:
            self._evict()
            if key not in self._entries:
                return None
            value, _, stored_at = self._entries[key]
            return value if self._clock() - stored_at <= max_age else None

    def put(self, key: Hashable, value: _Cached, size: int) -> None:
        with self._lock:
            self.discard(key)
            # One huge entry must not push out everyone else's.
            if size <= self._max_bytes // 2:
                self._entries[key] = (value, size, self._clock())
                self._bytes += size
                self._evict()

    def discard(self, key: Hashable) -> None:
        with self._lock:
            if key in self._entries:
                self._bytes -= self._entries.pop(key)[1]

    def _evict(self) -> None:
        expired_before = self._clock() - self._max_age
        while self._entries:
            key, (_, _, stored_at) = next(iter(self._entries.items()))
            if self._bytes <= self._max_bytes and stored_at >= expired_before:
                return
            self.discard(key)
