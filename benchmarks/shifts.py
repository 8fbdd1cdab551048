"""What a long shift costs. Alone: python -m benchmarks.shifts [ROLE ...]"""

import resource
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

from compbench.env.modes import make
from compbench.runs.format import Job, Settings
from compbench.runs.play import play, player_for
from compbench.task.instance import Assignment, Instance, stage
from compbench.task.move import Move
from compbench.task.registry import built_in_roles, get_task
from compbench.task.shifts.direct_desk import DirectShiftDesk
from compbench.task.shifts.work import work
from compbench.task.task import Mode
from compbench.world.company import companies
from compbench.world.core_tables import MAIL
from compbench.world.filler import company_world
from compbench.world.records import Record
from compbench.world.store import Author

from .processes import apart
from .replays import megabytes, timed

Target = tuple[str, str, str, bool]

_LAST = 16
_SEEDS = {"tools": range(3), "browser": range(1)}


def staging_seconds(role: str) -> dict[int, float]:
    """By size, the mean over three seeds, in a process that has staged a shift before."""
    for company in companies(get_task(f"l4.{role}.4").domains).values():
        company_world(company)
    stage(get_task(f"l4.{role}.64"), 9).world.close()
    seconds: dict[int, list[float]] = {256: [], 1024: []}
    for seed in range(3):
        for size, times in seconds.items():
            with timed(times):
                stage(get_task(f"l4.{role}.{size}"), seed).world.close()
    return {size: fmean(times) for size, times in seconds.items()}


class _Enough(Exception):
    pass


def _taking_over(instance: Instance, desk: DirectShiftDesk) -> Assignment:
    """For an oracle that must read the day's standing instructions, but not redo what they called for."""
    world, known = replace(desk.world, author=Author()), {it.message for it in desk.instructions}
    for message in known:
        world.put(MAIL.name, {"id": world.named(MAIL.name, message.name)["id"], "unread": True})
    role = instance.task.role
    assert role
    relief = replace(role, reopened_by=lambda desk, it: () if it in known else role.reopened_by(desk, it))
    brief = replace(instance.assignment.brief, work=partial(work, relief))
    return replace(instance.assignment, brief=brief)


def _last_steps(role: str, mode: Mode, size: int, seed: int) -> tuple[list[float], float]:
    """The time of each of the oracle's steps in a shift's last cases, and the memory in use after them.

    The direct desk works the cases before those. Handing in is left out, as it grades the whole shift.
    """
    options: dict[str, Any] = {"observe": "text"} if mode == "browser" else {}
    with closing(make(f"l4.{role}.{size}", mode, **options)) as env:
        observation, _ = env.reset(seed=seed)
        episode: Any = env.episode
        day, seconds = episode.day, list[float]()

        def first(cases: Sequence[Record]) -> Record:
            if day.decided >= size - _LAST:
                day.right(cases[0].name)  # so that neither size pays for reading policy and indexing mail
                raise _Enough
            return cases[0]

        def step(move: Move) -> Any:
            with timed(seconds):
                return env.step(move.action)[0]

        desk = DirectShiftDesk(episode.session)
        with suppress(_Enough):
            work(episode.instance.task.role, desk, first)
        assignment = _taking_over(episode.instance, desk)
        if mode == "browser":
            observation = env.step("goto('/')")[0]
        player_for("oracle", Settings(mode=mode))(assignment, observation, step)  # type: ignore[arg-type]
        if not (episode.grading and episode.grading.verdict.success):
            raise RuntimeError(f"The oracle failed a shift of {size} in the mode {mode}.")
        return seconds[:-1], megabytes()


def step_seconds(role: str, mode: Mode) -> tuple[float, float, float]:
    """The mean step at the sizes 16 and 1,024, and the most memory in use at the end."""
    _last_steps(role, mode, 64, 9)
    short, long, memory = list[float](), list[float](), 0.0
    for seed in _SEEDS[mode]:
        short += _last_steps(role, mode, 16, seed)[0]
        seconds, used = _last_steps(role, mode, 1024, seed)
        long, memory = long + seconds, max(memory, used)
    return fmean(short), fmean(long), memory


def peak_megabytes(role: str) -> float:
    """Of a process that plays and records a whole shift of 1,024 by tools."""
    if not play("oracle", Settings(mode="tools"), Job(task=f"l4.{role}.1024", seed=0)).result.success:
        raise RuntimeError("The oracle failed a shift of 1,024.")
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def targets(roles: Sequence[str] = ()) -> list[Target]:
    found = ((role, target) for role in roles or built_in_roles() for target in _targets(role))
    return [(f"{what} ({role})", wanted, measured, met) for role, (what, wanted, measured, met) in found]


def _targets(role: str) -> list[Target]:
    staging, peak = apart(staging_seconds, role), apart(peak_megabytes, role)
    growth = staging[1024] / staging[256]
    found = [
        ("Staging a shift of 256", "under 2 s", f"{staging[256]:.2f} s", staging[256] < 2),
        ("Staging a shift of 1,024, against that", "at most 5x", f"{growth:.1f}x", growth <= 5),
        ("Peak memory of a recorded shift of 1,024, by tools", "under 1 GB", f"{peak:.0f} MB", peak < 1024),
    ]
    for mode in _SEEDS:
        short, long, memory = apart(step_seconds, role, mode)
        ratio = f"{long / short:.2f}x ({1000 * long:.2f} against {1000 * short:.2f} ms)"
        found += [
            (f"A step at the end of 1,024, against 16: {mode}", "at most 1.3x", ratio, long <= 1.3 * short),
            (f"PSS at the end of 1,024: {mode}", "under 1 GB", f"{memory:.0f} MB", memory < 1024),
        ]
    return found


if __name__ == "__main__":
    print(*(measured := targets(sys.argv[1:])), sep="\n")
    sys.exit(not all(met for *_, met in measured))
