"""The checks `variety`, `splits` and `determinism` for a shift: what is dealt, and on which seeds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache

from scipy.stats import binomtest

from compbench.audit.instance_under_test import Probe
from compbench.audit.leaks import FALSE_ALARMS
from compbench.audit.shifts.shift_under_test import Shift
from compbench.task.instance import stage
from compbench.task.shifts.phrasebook import Phrasebook
from compbench.task.shifts.staging import plan_of, stage_shift
from compbench.task.splits import TRAIN_SEEDS
from compbench.world.core_tables import MAIL
from compbench.world.passages import plain_lines
from compbench.world.query import Query
from compbench.world.selection import select

PLAIN = (0.35, 0.45)
_TRAIN_SIZE, _TRAIN_SHIFTS = "64", 5


@dataclass(frozen=True)
class Hand:
    """What one shift was dealt."""

    seed: int
    cases: int
    plain: int
    repeated: Sequence[str]
    """The messages that come twice, with their slots masked."""


def hand(shift: Shift) -> Hand:
    with shift.attempt() as attempt:
        attempt.work()
        bodies = [plain_lines(row["body"]) for row in select(attempt.world, Query(MAIL.name))]
    masked = Counter(" ".join(_masked(shift.role.phrasebook, line) for line in body) for body in bodies)
    plain = sum(not case.twists for case in shift.cases)
    return Hand(shift.instance.seed, len(shift.cases), plain, [it for it in masked if masked[it] > 1])


def varied(sample: Sequence[Hand]) -> Iterator[Probe]:
    for each in sample:
        yield f"on seed {each.seed} no message should come twice, as do {each.repeated}", not each.repeated
    if cases := sum(each.cases for each in sample):
        share, (least, most) = (plain := sum(each.plain for each in sample)) / cases, PLAIN
        by_luck = binomtest(plain, cases, min(max(share, least), most)).pvalue > FALSE_ALARMS
        yield f"{least:.0%} to {most:.0%} of the cases should be plain, not {share:.0%}", by_luck


def held_out(shift: Shift) -> Iterator[Probe]:
    task = replace(shift.instance.task, variant=_TRAIN_SIZE)
    kept = {twist.name for twist in shift.role.twists if twist.held_out}
    yield "some twists should be held out of training", bool(kept)
    for seed in TRAIN_SEEDS[:_TRAIN_SHIFTS]:
        staged = stage_shift(task, seed, plan_of(task, seed))
        with closing(staged.world):
            company, files = staged.world.company, staged.script.files.values()
        found = sorted(kept & {name for file in files for name in (*file.findings, *file.near_misses)})
        yield f"{task.id} seed {seed} should not have the held-out {found}", not found
        yield f"{task.id} seed {seed} should not be in the held-out {company.key}", not company.held_out


def among_others(shift: Shift) -> Iterator[Probe]:
    """A fingerprint covers the cues and decisions of the oracle's whole day."""

    def fingerprint(seed: int) -> str:
        with closing(Shift(stage(shift.instance.task, seed))) as other:
            return other.instance.fingerprint

    seed = shift.instance.seed
    seeds = [seed - 10 if seed >= 10 else seed + 10, seed]
    serial = list(map(fingerprint, seeds))
    yield "after another instance it should be the same", serial[1] == shift.instance.fingerprint
    with ThreadPoolExecutor(len(seeds)) as threads:
        yield "beside another instance it should be the same", list(threads.map(fingerprint, seeds)) == serial


@lru_cache(maxsize=4096)
def _masked(phrasebook: Phrasebook, line: str) -> str:
    """A wording that is all slot fits any line, so the reading that leaves most to the wording counts."""
    readings = (phrasebook.read(meaning, [line]) for meaning in phrasebook.wordings)
    slots = min(
        (it for it in readings if it is not None), key=lambda it: len("".join(it.values())), default={}
    )
    for text in sorted(slots.values(), key=len, reverse=True):
        line = line.replace(text, "_")
    return line
