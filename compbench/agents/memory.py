"""What a model keeps in a long episode: lasting notes that it rewrites, and a window of its latest steps."""

import re
from collections.abc import Callable
from typing import Generic, TypeVar

MOST_STEPS = 200
"""The highest step limit at which a prompt begins with the whole history."""
MOST_LASTING = 8000
CUT = "(The lasting notes were too long, and the rest is lost.)"

_LASTING = re.compile(r"<lasting>((?:(?!<lasting>).)*?)</lasting>", re.DOTALL)

Entry = TypeVar("Entry")


def is_long(task: str, max_steps: int | None) -> bool:
    """Every shift is, so that a model which was trained on small ones meets the same prompt in large ones."""
    return task.startswith("l4.") or (max_steps or 0) > MOST_STEPS


def lasting(text: str) -> str:
    """As a part of `Move.notes`, it replaces the player's lasting notes. The other parts are passing."""
    return f"<lasting>{text}</lasting>"


def split_notes(notes: str) -> tuple[str, str]:
    """The new lasting notes, if any, and the passing ones. Models send empty tags to mean no change."""
    written = filter(None, map(str.strip, _LASTING.findall(notes)))
    return ["", *written][-1], _LASTING.sub("", notes).strip()


def lasting_limit(prompt_bytes: int) -> int:
    return min(MOST_LASTING, prompt_bytes // 8)


def shortened(text: str, limit: int, mark: str) -> str:
    """At most `limit` bytes, with the mark."""
    if len(encoded := text.encode()) <= limit:
        return text
    return encoded[: max(0, limit - len(mark.encode()))].decode(errors="ignore") + mark


class Window(Generic[Entry]):
    """The latest steps. They go in blocks, as a server's cache lasts only while a prompt grows at its end."""

    def __init__(self, room: int, size: Callable[[Entry], int]) -> None:
        self._room, self._size = room, size
        self.entries: list[Entry] = []
        self.due = 0
        """How many of the oldest go when the next is added. Meanwhile the prompt warns of it."""
        self.dropped = 0

    def add(self, entry: Entry) -> None:
        """An entry of up to a quarter of the room always fits."""
        self.entries = [*self.entries[self.due :], entry]
        self.dropped, self.due = self.dropped + self.due, 0
        sizes = list(map(self._size, self.entries))
        if (total := sum(sizes)) > self._room * 3 // 4:
            while total > self._room * 3 // 8 and self.due < len(sizes) - 1:
                total -= sizes[self.due]
                self.due += 1
