"""Finding tasks. The engine knows the built-in ones as it knows anyone's: by entry point."""

import sys
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import EntryPoint, distribution, entry_points
from typing import Any, Literal

import gymnasium

from compbench.errors import UsageError, unknown
from compbench.work.task import STEP_LIMITS, Task

_GROUP = "compbench.tasks"
_ENVIRONMENT = "compbench.env.modes:make"
_REMEDY = "`compbench tasks` lists them all."


@cache
def part(name: Literal["articles", "protocols", "oracle", "tool-oracle"]) -> Any:
    """A part of compbench that lives outside the engine. No other package can change these."""
    return distribution("compbench").entry_points.select(group="compbench.parts")[name].load()


@cache
def _load(entry: EntryPoint) -> tuple[Task, ...]:
    loaded = tuple(entry.load())
    for task in loaded:
        if (id := f"browsergym/compbench.{task.id}") in gymnasium.registry:
            raise UsageError(f"Two tasks have the id {task.id}. Rename the one in {entry.value}.")
        # Observations carry the time of day, which is all that keeps them from being deterministic.
        gymnasium.register(id, _ENVIRONMENT, kwargs={"task_id": task.id}, nondeterministic=True)
    return loaded


def register() -> None:
    """Give the tasks their gymnasium ids, as compbench is imported.

    A task package that is itself importing compbench has no tasks yet. It gets its ids when any are listed.
    """
    for entry in entry_points(group=_GROUP):
        package = entry.module.partition(".")[0]
        if package == "compbench" or package not in sys.modules:
            _load(entry)


@cache
def tasks() -> Mapping[str, Task]:
    found = {task.id: task for entry in entry_points(group=_GROUP) for task in _load(entry)}
    return dict(sorted(found.items()))


def built_in() -> list[Task]:
    """compbench's own tasks, which are all that a suite may hold."""
    (entry,) = distribution("compbench").entry_points.select(group=_GROUP)
    return sorted(_load(entry), key=lambda task: task.id)


def get_task(id: str) -> Task:
    if id not in tasks():
        raise unknown("task", id, tasks(), _REMEDY)
    return tasks()[id]


def match_tasks(pattern: str) -> list[Task]:
    """The task of that id, or those that match a glob such as `l1.create.*`."""
    return [task for id, task in tasks().items() if fnmatchcase(id, pattern)] or [get_task(pattern)]


def list_tasks(level: int | None = None, skill: str | None = None) -> list[str]:
    """The ids of the installed tasks, or of those of one level or skill."""
    skills = sorted({task.skill for task in tasks().values()})
    if level is not None and level not in STEP_LIMITS:
        raise UsageError(f"There is no level {level!r}. The levels are 1, 2 and 3.")
    if skill is not None and skill not in skills:
        raise unknown("skill", skill, skills, f"The skills are {', '.join(skills)}.")
    return [id for id, task in tasks().items() if level in (None, task.level) and skill in (None, task.skill)]
