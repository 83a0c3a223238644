"""A cache that threads can share."""

from collections.abc import Callable, Hashable
from threading import Lock


class Recent[T]:
    """The last few values that were made. A thread that wants one in the making waits for it."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._slots: dict[Hashable, tuple[Lock, list[T]]] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._slots

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            lock, made = self._slots[key] = self._slots.pop(key, (Lock(), []))
            if len(self._slots) > self._size:
                del self._slots[next(iter(self._slots))]
        with lock:
            if not made:
                made.append(make())
        return made[0]
