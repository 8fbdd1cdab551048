"""Turning an agent's name into something that plays an episode."""

from collections.abc import Callable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import Any, NoReturn, Protocol

from compbench.errors import UsageError, unknown
from compbench.work.instance import Assignment
from compbench.work.registry import part

Observation = Mapping[str, Any]


class Step(Protocol):
    """Takes an action and returns the next observation. It raises once the episode is over."""

    def __call__(self, action: str, reasoning: str = "") -> Observation: ...


Player = Callable[[Assignment, Observation, Step], None]


def player(name: str) -> Player:
    if name == "oracle":
        oracle: Player = part("oracle")
        return oracle
    if ":" not in name:
        raise unknown("agent", name, ["oracle"], "Use oracle, or module:attribute for one of your own.")
    try:
        factory = resolve_name(name)
    except Exception as error:  # importing runs the user's code, which may raise anything
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise UsageError(
            f"Cannot load the agent {name!r} ({cause}). Its module must import from this folder."
        ) from error
    if not callable(factory):
        raise UsageError(f"The agent {name!r} is not a class or function. Name one that makes an agent.")
    return partial(_play, factory)


def _play(factory: Callable[[], Any], _: Assignment, observation: Observation, step: Step) -> NoReturn:
    """A new BrowserGym agent plays from the observations alone."""
    agent = factory()
    prepare = getattr(agent, "obs_preprocessor", dict)
    while True:
        action, info = agent.get_action(prepare(observation))
        if not isinstance(action, str):
            raise TypeError(f"get_action returned {action!r} where an action string belongs.")
        observation = step(action, str((info and info.get("think")) or ""))
