"""How a player acts on an episode."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from compbench.agents.keys import without_key
from compbench.agents.usage import Usage
from compbench.task.instance import Assignment
from compbench.task.move import Move

Observation = Mapping[str, Any]


class Act(Protocol):
    """Takes a move and returns the next observation. It raises once the episode is over."""

    def __call__(self, move: Move, usage: Usage | None = None) -> Observation: ...


Player = Callable[[Assignment, Observation, Act], None]
"""Plays an episode from its first observation. Only an oracle may look at the assignment."""


def reply_in(observation: Observation, after: int) -> str:
    """What the requester has said since the chat had that many messages."""
    since = observation["chat_messages"][after:]
    return " ".join(each["message"] for each in since if each["role"] == "user")


def storable(text: str) -> str:
    """Without secrets, and without halves of surrogate pairs, which a model can emit and no file can hold."""
    return without_key(text).encode(errors="backslashreplace").decode()
