"""A cache bounded in bytes and in age, in which no owner's entries push out those of a smaller owner."""

import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

_Cached = TypeVar("_Cached")


@dataclass(frozen=True, slots=True)
class _Entry(Generic[_Cached]):
    value: _Cached
    size: int
    owner: str
    stored_at: float


class BoundedCache(Generic[_Cached]):
    def __init__(self, max_bytes: int, max_age: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._max_bytes = max_bytes
        self._max_age = max_age
        self._clock = clock
        # Oldest first.
        self._entries: OrderedDict[Hashable, _Entry[_Cached]] = OrderedDict()
        self._bytes: Counter[str] = Counter()
        self._lock = threading.RLock()

    def get(self, key: Hashable, max_age: float = float("inf")) -> _Cached | None:
        with self._lock:
            self._drop_expired()
            entry = self._entries.get(key)
            return entry.value if entry and self._clock() - entry.stored_at <= max_age else None

    def put(self, key: Hashable, value: _Cached, size: int, owner: str = "") -> None:
        with self._lock:
            self._drop_expired()
            self.discard(key)
            if size > self._max_bytes // 2:
                return
            self._entries[key] = _Entry(value, size, owner, self._clock())
            self._bytes[owner] += size
            while self._bytes.total() > self._max_bytes:
                ((largest, _),) = self._bytes.most_common(1)
                self.discard(next(key for key, entry in self._entries.items() if entry.owner == largest))

    def discard(self, key: Hashable) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._bytes[entry.owner] -= entry.size
                if not self._bytes[entry.owner]:
                    del self._bytes[entry.owner]

    def _drop_expired(self) -> None:
        while self._entries:
            key, oldest = next(iter(self._entries.items()))
            if self._clock() - oldest.stored_at <= self._max_age:
                return
            self.discard(key)
