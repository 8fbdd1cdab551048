"""Choosing the episodes of a run."""

import re
from collections.abc import Sequence

from compbench.errors import UsageError
from compbench.runs.format import Job
from compbench.work.registry import match_tasks
from compbench.work.splits import TRAIN_SEEDS
from compbench.work.suites import suite

MAX_JOBS = 1_000_000


def choose_jobs(suite_name: str | None, patterns: Sequence[str], seeds: str | None) -> list[Job]:
    """A suite's instances, or the matching tasks on seed 0. `seeds` takes the place of those seeds."""
    if bool(suite_name) == bool(patterns):
        raise UsageError("Say what to run with either --suite or --task, such as --suite smoke.")
    instances = (
        suite(suite_name) if suite_name else [(task.id, 0) for each in patterns for task in match_tasks(each)]
    )
    if seeds is not None:
        ids, ranges = dict.fromkeys(id for id, _ in instances), read_seeds(seeds)
        if len(ids) * sum(map(len, ranges)) > MAX_JOBS:
            raise UsageError(f"A run has at most {MAX_JOBS:,} episodes. Ask for fewer tasks or seeds.")
        instances = [(id, seed) for id in ids for each in ranges for seed in each]
    return [Job(task=id, seed=seed) for id, seed in dict.fromkeys(instances)]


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
