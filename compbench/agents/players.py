"""Turning an agent's name into something that plays an episode."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any, NoReturn

from compbench.agents import llm
from compbench.agents.model import Model
from compbench.agents.steps import Act, Observation
from compbench.errors import UsageError, unknown
from compbench.work.instance import Assignment
from compbench.work.move import Move
from compbench.work.registry import part
from compbench.work.task import Mode

Player = Callable[[Assignment, Observation, Act], None]


def player(
    name: str,
    model: Model | None = None,
    mode: Mode = "browser",
    mistakes: float = 0,
    coordinates: bool = False,
) -> Player:
    if (name == "llm") != bool(model):
        raise UsageError("--agent llm needs --model and --base-url, and no other agent takes them.")
    if (mistakes or coordinates) and (name, mode) != ("oracle", "browser"):
        raise UsageError("--mistakes and --coordinates are for --agent oracle, in the browser.")
    if model:
        plays = llm.play_with_tools if mode == "tools" else llm.play
        return lambda _, observation, step: plays(model, observation, step)
    if name == "oracle" and mode == "tools":
        return partial(part("tool-oracle"))
    if name == "oracle":
        return partial(part("oracle"), mistakes=mistakes, coordinates=coordinates)
    if ":" not in name:
        raise unknown(
            "agent", name, ["llm", "oracle"], "Use oracle, llm, or module:attribute for one of your own."
        )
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


def _play(factory: Callable[[], Any], _: Assignment, observation: Observation, step: Act) -> NoReturn:
    """A new BrowserGym agent plays from the observations alone."""
    agent = factory()
    prepare = getattr(agent, "obs_preprocessor", dict)
    while True:
        action, info = agent.get_action(prepare(observation))
        if not isinstance(action, str):
            raise TypeError(f"get_action returned {action!r} where an action string belongs.")
        observation = step(Move(action, str((info and info.get("think")) or "")))
