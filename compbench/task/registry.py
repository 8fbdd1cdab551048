"""Finding tasks. The engine knows the built-in ones as it knows anyone's: by entry point."""

import json
import sys
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import EntryPoint, distribution, entry_points
from typing import get_args

import gymnasium
from gymnasium.envs.registration import WrapperSpec

from compbench.errors import UsageError, unknown
from compbench.task.packs.format import Packed, read_pack
from compbench.task.packs.staging import task_of
from compbench.task.task import Level, Task
from compbench.world.installed import part

_GROUP = "compbench.tasks"
_ENVIRONMENT = "compbench.env.modes:make"
_WRAPPERS = (WrapperSpec("SharedStepLimit", "compbench.env.modes:SharedStepLimit", kwargs={}),)
_REMEDY = "`compbench tasks` lists them all."

_MOUNTED: dict[str, Packed] = {}


@cache
def _load(entry: EntryPoint) -> tuple[Task, ...]:
    loaded = tuple(entry.load())
    for task in loaded:
        _give_gym_id(task.id, entry.value)
    return loaded


def _give_gym_id(task: str, home: str) -> None:
    if (id := f"browsergym/compbench.{task}") in gymnasium.registry:
        raise UsageError(f"Two tasks have the id {task}. Rename the one in {home}.")
    # Observations carry the time of day, which is all that keeps them from being deterministic.
    gymnasium.register(
        id, _ENVIRONMENT, kwargs={"task_id": task}, nondeterministic=True, additional_wrappers=_WRAPPERS
    )


def register() -> None:
    """Give the tasks their gymnasium ids, as compbench is imported.

    A task package that is itself importing compbench has no tasks yet. It gets its ids when any are listed.
    """
    for entry in entry_points(group=_GROUP):
        package = entry.module.partition(".")[0]
        if package == "compbench" or package not in sys.modules:
            _load(entry)
    for task in map(json.loads, part("frontier").read_bytes().splitlines()[1:]):  # too many to validate now
        _give_gym_id(f"l3.{task['intent']}.{task['variant']}", "frontier")


@cache
def tasks() -> Mapping[str, Task]:
    found = {task.id: task for entry in entry_points(group=_GROUP) for task in _load(entry)}
    return dict(sorted(found.items()))


def _own() -> tuple[Task, ...]:
    (entry,) = distribution("compbench").entry_points.select(group=_GROUP)
    return _load(entry)


def built_in() -> list[Task]:
    """compbench's own tasks of L1 to L3."""
    return sorted((task for task in _own() if not task.role), key=lambda task: task.id)


def built_in_roles() -> list[str]:
    """The names of compbench's own roles, in the order in which they are listed."""
    return list(dict.fromkeys(task.family for task in _own() if task.role))


@cache
def core() -> list[Task]:
    """The tasks that the levels' suites are dealt from, and whose protocols stand in other worlds."""
    return sorted(part("core"), key=lambda task: task.id)


@cache
def frontier() -> Mapping[str, Packed]:
    """The built-in pack."""
    return {task.id: task for task in read_pack(part("frontier"))[1]}


def mount(pack: Iterable[Packed]) -> None:
    """Let this process find a pack's tasks by id. They are in no list or glob."""
    for task in pack:
        if task.id in tasks() or frontier().get(task.id, task) != task:
            raise UsageError(f"A pack cannot replace the task {task.id}. Give it another variant.")
        _MOUNTED[task.id] = task


def packed(id: str) -> list[Packed]:
    """What another process must mount to find the task."""
    return [_MOUNTED[id]] if id in _MOUNTED else []


def get_packed(id: str) -> Packed | None:
    return None if id in tasks() else _MOUNTED.get(id) or frontier().get(id)


def get_task(id: str) -> Task:
    if found := get_packed(id):
        return task_of(found)
    if id not in tasks():
        raise unknown("task", id, tasks(), _REMEDY)
    return tasks()[id]


def match_tasks(pattern: str) -> list[Task]:
    """The task of that id, or those that match a glob such as `l1.create.*`."""
    return [task for id, task in tasks().items() if fnmatchcase(id, pattern)] or [get_task(pattern)]


def list_tasks(level: int | None = None, skill: str | None = None) -> list[str]:
    """The ids of the installed tasks, or of those of one level or skill."""
    skills = sorted({task.skill for task in tasks().values()})
    if level is not None and level not in get_args(Level):
        raise UsageError(f"There is no level {level!r}. The levels are 1, 2, 3 and 4.")
    if skill is not None and skill not in skills:
        raise unknown("skill", skill, skills, f"The skills are {', '.join(skills)}.")
    return [id for id, task in tasks().items() if level in (None, task.level) and skill in (None, task.skill)]
