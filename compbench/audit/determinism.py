"""The check `determinism`: an instance is the same whatever precedes it, runs beside it or surrounds it."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from compbench.audit.instance_under_test import Case, Probe
from compbench.audit.shifts.shift_under_test import Shift
from compbench.grading.outcome import Outcome
from compbench.task.instance import stage
from compbench.task.registry import get_task

# These zones are 26 hours apart, so their dates always differ.
ELSEWHERE: Sequence[Mapping[str, str]] = (
    {"PYTHONHASHSEED": "1", "TZ": "EAST-14"},
    {"PYTHONHASHSEED": "2", "TZ": "WEST+12", "LC_ALL": "C"},
)


def among_others(case: Case) -> Iterator[Probe]:
    """The neighbour is ten seeds on, and so in the same company, whose world they both copy."""

    def worked(seed: int) -> tuple[str, Outcome]:
        with closing(Case(stage(case.instance.task, seed))) as other:
            return other.instance.fingerprint, other.outcome

    seed, alone = case.instance.seed, (case.instance.fingerprint, case.outcome)
    neighbour = seed - 10 if seed >= 10 else seed + 10
    seeds = [neighbour if case.instance.task.only_seed is None else seed, seed]
    serial = list(map(worked, seeds))
    yield "after another instance it should be the same", serial[1] == alone
    with ThreadPoolExecutor(len(seeds)) as threads:
        yield "beside another instance it should be the same", list(threads.map(worked, seeds)) == serial


def fingerprint(case: Case | Shift) -> str:
    return case.instance.fingerprint


def same_elsewhere(settings: Mapping[str, str], here: str, there: str) -> Iterator[Probe]:
    where = " ".join(f"{name}={value}" for name, value in settings.items())
    yield f"a process with {where} should give the fingerprint {here}, not {there}", there == here


def fingerprints_elsewhere(settings: Mapping[str, str], ids: Sequence[str], seed: int) -> dict[str, str]:
    """From a new process, which stages the tasks in the opposite order. If it fails, each has its error."""
    command, asked = [sys.executable, "-m", __name__], json.dumps([ids[::-1], seed])
    done = subprocess.run(command, input=asked, env=os.environ | settings, capture_output=True, text=True)
    if done.returncode:
        return dict.fromkeys(ids, done.stderr.strip().rpartition("\n")[2])
    return dict(json.loads(done.stdout.splitlines()[-1]))


def _fingerprint(id: str, seed: int) -> str:
    instance = stage(get_task(id), seed)
    with closing(instance.world):
        return instance.fingerprint


if __name__ == "__main__":
    ids, seed = json.load(sys.stdin)
    print(json.dumps({id: _fingerprint(id, seed) for id in ids}))
