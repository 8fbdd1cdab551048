"""All the text that the oracle has been shown."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from compbench.task.move import Move

Observation = Mapping[str, Any]
Step = Callable[[Move], Observation]

# What Markdown and layout add or take away, without changing what a text says.
_LAYOUT = re.compile(r"^ *(?:-|\d+\.) |[\s*_#|•]", re.MULTILINE)


class Stuck(Exception):
    """What is shown lacks what the oracle needs."""


class Memory:
    def __init__(self, goal: str) -> None:
        self._seen = [_LAYOUT.sub("", goal)]

    def add(self, text: str) -> None:
        self._seen.append(_LAYOUT.sub("", text))

    def has_seen(self, text: str) -> bool:
        wanted = _LAYOUT.sub("", text)
        return any(wanted in each for each in self._seen)
