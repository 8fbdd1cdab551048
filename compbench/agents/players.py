"""Turning an agent's name into something that plays an episode."""

from collections.abc import Callable
from functools import partial

from compbench.agents import llm, own
from compbench.agents.model import Model
from compbench.agents.steps import Act, Observation
from compbench.errors import UsageError, unknown
from compbench.task.instance import Assignment
from compbench.task.task import Mode
from compbench.world.installed import part

Player = Callable[[Assignment, Observation, Act], None]


def player(
    name: str,
    model: Model | None = None,
    mode: Mode = "browser",
    mistakes: float = 0,
    coordinates: bool = False,
    seconds: float | None = None,
) -> Player:
    """Only a user's own agent is timed: the others do nothing but wait for a server or for the harness."""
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
    if not is_own(name):
        raise unknown(
            "agent", name, ["llm", "oracle"], "Use oracle, llm, or module:attribute for one of your own."
        )
    return partial(own.play, name, seconds)


def is_own(name: str) -> bool:
    return ":" in name
