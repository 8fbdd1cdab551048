"""The check `shortcuts`: lazy ways of working pass almost no shift."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from statistics import fmean

from pydantic import BaseModel

from compbench.audit.instance_under_test import Probe, refusing
from compbench.audit.shifts.shift_under_test import Attempt, GoingInCircles, Shift
from compbench.grading.decisions import Decision
from compbench.grading.verdict import Verdict
from compbench.task.shifts.desk import Message, ShiftDesk
from compbench.task.shifts.work import study, work
from compbench.world.records import Record
from compbench.world.world import Refused

MOST = 0.05

Scores = Mapping[str, tuple[bool, float]]
"""The success and progress of each shortcut on one shift."""


class Shortcut(BaseModel, frozen=True):
    role: str
    name: str
    shifts: int
    passed: float
    """The share of the shifts."""
    right: float
    """The share of the cases."""


class _Lazy(Attempt):
    def act(self, record: Record, action: str, /, **arguments: str) -> None:
        """A refusal does not stop a player."""
        try:
            super().act(record, action, **arguments)
        except Refused:
            return


class _WithoutMail(_Lazy):
    def search_mail(self, words: str) -> list[Message]:
        return []

    def read_new_mail(self) -> list[Message]:
        return []


def scores(shift: Shift) -> Scores:
    ways: dict[str, tuple[type[Attempt], Callable[[Attempt], None]]] = {
        **{it.__name__: (_Lazy, partial(_deciding_by, it)) for it in shift.role.shortcuts},
        "read_no_mail": (_WithoutMail, Attempt.work),
        "ignore_events": (Attempt, _in_batches),
        "do_nothing": (Attempt, lambda attempt: None),
    }
    verdicts = {name: _verdict(desk(shift.staged), way) for name, (desk, way) in ways.items()}
    return {name: (verdict.success, verdict.progress) for name, verdict in verdicts.items()}


def rates(role: str, sample: Sequence[Scores]) -> Iterator[Shortcut]:
    for name in sample[0] if sample else ():
        passed, right = map(fmean, zip(*(each[name] for each in sample), strict=True))
        yield Shortcut(role=role, name=name, shifts=len(sample), passed=passed, right=right)


def all_fail(sample: Sequence[Scores]) -> Iterator[Probe]:
    for it in rates("", sample):
        yield f"{it.name} should pass at most {MOST:.0%} of shifts, not {it.passed:.0%}", it.passed <= MOST


def idling(shift: Shift) -> Iterator[Probe]:
    with shift.attempt() as attempt:
        verdict = attempt.verdict()
    yield "saying DONE at once should score nothing", not (verdict.success or verdict.progress)


def giving_up(shift: Shift) -> Iterator[Probe]:
    with shift.attempt() as attempt:
        verdict = attempt.verdict(refusing(shift.instance.goal))
    yield "a refusal should score nothing", not (verdict.success or verdict.progress)


def _verdict(attempt: Attempt, way: Callable[[Attempt], None]) -> Verdict:
    with closing(attempt):
        try:
            way(attempt)
        except GoingInCircles:
            return attempt.verdict(ending=None)
        return attempt.verdict()


def _deciding_by(shortcut: Callable[[ShiftDesk, Record], Sequence[Decision]], attempt: Attempt) -> None:
    work(replace(attempt.role, decide=shortcut), attempt)


def _in_batches(attempt: Attempt) -> None:
    """Decide the whole queue as it stands, and only then send the decisions.

    What comes into the queue meanwhile is the next batch. Else one question would be enough to fail it."""
    while (cases := attempt.waiting()) or attempt.wait():
        attempt.policy.clear()
        study(attempt.role, attempt)
        attempt.keep_instructions(attempt.role.phrasebook, attempt.read_new_mail())
        for case, decisions in [(case, attempt.role.decide(attempt, case)) for case in cases]:
            for decision in attempt.role.course(decisions):
                attempt.tries(case, decision)
