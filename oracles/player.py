"""What both oracles do at each step: give their reasons, act, and remember all that they are shown."""

import re
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from compbench.task.move import Move

Observation = Mapping[str, Any]
Step = Callable[[Move], Observation]

# What Markdown and layout add or take away, without changing what a text says.
_LAYOUT = re.compile(r"^ *(?:-|\d+\.) |[\s*_#|•]", re.MULTILINE)


class Stuck(Exception):
    """What is shown lacks what the oracle needs."""


class Player:
    """Thoughts gather until the next action, which carries them."""

    def __init__(self, observation: Observation, step: Step) -> None:
        self.observation, self._step = observation, step
        self.thoughts: list[str] = []
        self._seen = ""
        self._shown = deque[object]([observation["goal"]])
        """Pages and results. They are put into words only when `has_seen` is asked, and most never are."""

    def think(self, thought: str) -> None:
        self.thoughts.append(thought)

    def stop_remembering(self) -> None:
        """A shift has tens of thousands of pages, and its oracle never asks what it has seen."""
        self._shown = deque(maxlen=0)

    def has_seen(self, text: str) -> bool:
        while self._shown:
            self._seen += f"\n{_LAYOUT.sub('', str(self._shown.pop()))}"
        return _LAYOUT.sub("", text) in self._seen

    def _move(self, action: str, notes: str = "", slip: bool = False) -> None:
        move, self.thoughts = Move(action, " ".join(self.thoughts), notes, slip), []
        self.observation = self._step(move)
        if error := self.observation["last_action_error"]:
            raise Stuck(f"{action} failed: {error}")
