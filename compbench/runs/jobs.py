"""Choosing the episodes of a run."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import cycle, islice
from pathlib import Path

from compbench.errors import UsageError
from compbench.runs.format import Job, Settings
from compbench.runs.instances import read_instances
from compbench.task import suites
from compbench.task.packs.format import Packed
from compbench.task.registry import get_task, match_tasks
from compbench.task.splits import HELD_OUT_FAMILIES, TEST_SEEDS, TRAIN_SEEDS, Split, is_for_training
from compbench.task.task import Task
from compbench.world.dice import Dice

MAX_JOBS = 1_000_000

_USUAL = Settings()


def choose_jobs(
    suite: str | None, patterns: Sequence[str], seeds: str | None, file: Path | None = None, repeats: int = 1
) -> list[Job]:
    """A file's or a suite's instances, or the matching tasks on seed 0. `seeds` replaces those seeds."""
    if sum(map(bool, (suite, patterns, file))) != 1:
        ways = "--suite, --task and --instances"
        raise UsageError(f"Say what to run with one of {ways}, such as --suite smoke.")
    if file and seeds is not None:
        raise UsageError("The file of --instances has the seeds. Leave out --seeds.")
    if file:
        instances = read_instances(file)
    elif suite:
        instances = suites.suite(suite)
    else:
        instances = [(task.id, task.first_seed) for pattern in patterns for task in _matching(pattern)]
    if seeds is not None:
        ids, ranges = dict.fromkeys(id for id, _ in instances), read_seeds(seeds)
        _limit(len(ids) * sum(map(len, ranges)))
        instances = [(id, seed) for id in ids for each in ranges for seed in each]
    return jobs_of(instances, repeats)


def _matching(pattern: str) -> list[Task]:
    """A shift can take days, so a glob that fits other tasks too has shifts only if it names their level."""
    found = match_tasks(pattern)
    names_level = "4" in pattern.partition(".")[0]
    return [task for task in found if names_level or not task.role] or found


def among(pack: Sequence[Packed], patterns: Sequence[str]) -> list[Packed]:
    """A pack's tasks, or those that match."""
    for pattern in (each for each in patterns if not any(fnmatchcase(task.id, each) for task in pack)):
        raise UsageError(f"No task of the pack matches {pattern!r}. `compbench factory show` lists them.")
    return [task for task in pack if any(fnmatchcase(task.id, each) for each in patterns or ["*"])]


def draw_jobs(
    split: Split,
    count: int,
    patterns: Sequence[str],
    seeds: str | None,
    repeats: int = 1,
    settings: Settings = _USUAL,
) -> list[Job]:
    """Distinct instances of a split. The families of each level take turns, and so do the tasks of each."""
    _limit(count)
    whole = TRAIN_SEEDS if split == "train" else TEST_SEEDS
    pool, *more = [whole] if seeds is None else read_seeds(seeds)
    if more or pool[0] not in whole or pool[-1] not in whole:
        raise UsageError(f"With --split {split}, --seeds is one range from {whole[0]} to {whole[-1]}.")
    families = dict[tuple[int, str], list[str]]()
    matching = [task.id for pattern in patterns or ["*"] for task in _matching(pattern)]
    for task in map(get_task, playable(matching, settings)):
        if split == "test" or is_for_training(task.family, pool[0]):
            families.setdefault((task.level, task.family), []).append(task.id)
    if not families:
        held_out = ", ".join(HELD_OUT_FAMILIES)
        raise UsageError(f"Those tasks are held out of training, as are all of {held_out}.")
    if count > (most := len(families) * min(map(len, families.values())) * len(pool)):
        remedy = "Ask for fewer, or add seeds."
        raise UsageError(f"Those tasks and seeds give {most:,} balanced instances. {remedy}")
    turns = [_instances(families[key], pool) for key in Dice(split).sample(sorted(families), len(families))]
    return jobs_of([next(family) for family in islice(cycle(turns), count)], repeats)


def playable(ids: Iterable[str], settings: Settings) -> list[str]:
    """The distinct tasks that can be played in the run's mode. There is at least one."""
    reasons = {id: get_task(id).unfit_for(settings.mode, settings.dialogue) for id in ids}
    if all(reasons.values()):
        raise UsageError(next(iter(reasons.values())))
    return [id for id, reason in reasons.items() if not reason]


def _instances(ids: Sequence[str], seeds: range) -> Iterator[tuple[str, int]]:
    """A task's seeds are consecutive, so that they go round the companies."""
    dice = Dice(*ids)
    starts = {id: dice.randrange(len(seeds)) for id in dice.sample(ids, len(ids))}
    for turn in range(len(seeds)):
        yield from ((id, seeds[(start + turn) % len(seeds)]) for id, start in starts.items())


def jobs_of(instances: Iterable[tuple[str, int]], repeats: int) -> list[Job]:
    _limit(len(distinct := dict.fromkeys(instances)) * repeats)
    # Each round is played through before the next, so that a run which is stopped early is still balanced.
    return [Job(task=id, seed=seed, repeat=repeat) for repeat in range(repeats) for id, seed in distinct]


def has_shift(jobs: Iterable[Job]) -> bool:
    return any(get_task(id).role for id in {job.task for job in jobs})


def _limit(episodes: int) -> None:
    if episodes > MAX_JOBS:
        raise UsageError(f"A run has at most {MAX_JOBS:,} episodes. Ask for fewer tasks, seeds or repeats.")


def read_seeds(text: str) -> list[range]:
    ranges = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,10})(?:\s*-\s*([0-9]{1,10}))?\s*", part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (1, 0)
        if not first <= last < TRAIN_SEEDS.stop:
            wanted = f"a seed or a rising range of seeds up to {TRAIN_SEEDS[-1]}"
            raise UsageError(f"{part.strip()!r} is not {wanted}. Write them like 0-4,9.")
        ranges.append(range(first, last + 1))
    return ranges
