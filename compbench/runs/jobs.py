"""Choosing the episodes of a run."""

import re
from collections.abc import Sequence
from pathlib import Path

from compbench.errors import UsageError
from compbench.runs.format import Job
from compbench.runs.instances import read_instances
from compbench.work.registry import match_tasks
from compbench.work.splits import TRAIN_SEEDS
from compbench.work.suites import suite

MAX_JOBS = 1_000_000


def choose_jobs(
    suite_name: str | None,
    patterns: Sequence[str],
    seeds: str | None,
    file: Path | None = None,
    repeats: int = 1,
) -> list[Job]:
    """A file's or a suite's instances, or the matching tasks on seed 0. `seeds` replaces those seeds."""
    if sum(map(bool, (suite_name, patterns, file))) != 1:
        raise UsageError(
            "Say what to run with one of --suite, --task and --instances, such as --suite smoke."
        )
    if file and seeds is not None:
        raise UsageError("The file of --instances has the seeds. Leave out --seeds.")
    if file:
        instances = read_instances(file)
    else:
        instances = (
            suite(suite_name) if suite_name else [(task.id, 0) for p in patterns for task in match_tasks(p)]
        )
    if seeds is not None:
        ids, ranges = dict.fromkeys(id for id, _ in instances), read_seeds(seeds)
        _limit(len(ids) * sum(map(len, ranges)))
        instances = [(id, seed) for id in ids for each in ranges for seed in each]
    _limit(len(distinct := dict.fromkeys(instances)) * repeats)
    # Each round is played through before the next, so that a run which is stopped early is still balanced.
    return [Job(task=id, seed=seed, repeat=repeat) for repeat in range(repeats) for id, seed in distinct]


def _limit(episodes: int) -> None:
    if episodes > MAX_JOBS:
        raise UsageError(f"A run has at most {MAX_JOBS:,} episodes. Ask for fewer tasks, seeds or repeats.")


def read_seeds(text: str) -> list[range]:
    ranges = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,10})(?:\s*-\s*([0-9]{1,10}))?\s*", part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (1, 0)
        if not first <= last < TRAIN_SEEDS.stop:
            raise UsageError(
                f"{part.strip()!r} is not a seed or a rising range of seeds up to {TRAIN_SEEDS[-1]}. "
                "Write them like 0-4,9."
            )
        ranges.append(range(first, last + 1))
    return ranges
