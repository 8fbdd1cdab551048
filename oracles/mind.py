"""What the oracle has seen, and what it says with each action."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from compbench.work.move import Move

from .screen import Node, Stuck

Observation = Mapping[str, Any]
Step = Callable[[Move], Observation]

# What Markdown and layout add or take away, without changing what a text says.
_LAYOUT = re.compile(r"^ *(?:-|\d+\.) |[\s*_#|•]", re.MULTILINE)


class Mind:
    """Thoughts and notes gather until the next action, which carries them."""

    def __init__(self, observation: Observation, step: Step) -> None:
        self._step, self._slipping = step, False
        self._seen = [_LAYOUT.sub("", observation["goal"])]
        self._thoughts: list[str] = []
        self._notes: list[str] = []
        self._look(observation)

    @property
    def has_notes(self) -> bool:
        return bool(self._notes)

    @property
    def has_thoughts(self) -> bool:
        return bool(self._thoughts)

    def has_seen(self, text: str) -> bool:
        wanted = _LAYOUT.sub("", text)
        return any(wanted in page for page in self._seen)

    def think(self, thought: str) -> None:
        self._thoughts.append(thought)

    def note(self, note: str) -> None:
        self._notes.append(note)

    @contextmanager
    def slipping(self) -> Iterator[None]:
        self._slipping = True
        yield
        self._slipping = False

    @contextmanager
    def aside(self, why: str) -> Iterator[None]:
        """An action on the way to another, which keeps its reasons."""
        thoughts, slipping, self._slipping = self._thoughts[:], self._slipping, False
        self.think(why)
        yield
        self._thoughts, self._slipping = thoughts, slipping

    def act(self, action: str, *arguments: str | int) -> None:
        call = f"{action}({', '.join(map(repr, arguments))})"
        move = Move(call, " ".join(self._thoughts), "\n".join(self._notes), self._slipping)
        self._thoughts, self._notes = [], []
        observation = self._step(move)
        if observation["last_action_error"]:
            raise Stuck(f"{call} failed: {observation['last_action_error']}")
        self._look(observation)

    def finish(self, action: str, message: str, why: str) -> None:
        """No later step needs the last notes, so they are given as reasons."""
        self._thoughts, self._notes = [*self._notes, *self._thoughts, why], []
        self.act(action, message)

    def _look(self, observation: Observation) -> None:
        self.observation = observation
        self.screen = Node.of(observation["axtree_object"])
        self._seen.append(_LAYOUT.sub("", self.screen.text))
