"""A cache for what is slow to make, and may be asked for by many threads at once."""

import threading
from collections.abc import Callable, Hashable
from functools import cache, wraps
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Made = TypeVar("Made")


def once(make: Callable[[Key], Made]) -> Callable[[Key], Made]:
    """With `cache` alone, every thread that asks before the first has finished makes its own."""
    cached, lock = cache(make), threading.RLock()

    @wraps(make)
    def made(key: Key) -> Made:
        with lock:
            return cached(key)

    return made
