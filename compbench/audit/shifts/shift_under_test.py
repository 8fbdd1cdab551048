"""A staged shift, and attempts at it that need no browser and no tools."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from operator import itemgetter

from compbench.audit.instance_under_test import DONE
from compbench.grading import grader
from compbench.grading.decisions import Decision
from compbench.grading.ending import Ending
from compbench.grading.expectation import Expectation
from compbench.grading.outcome import Outcome
from compbench.grading.verdict import Verdict
from compbench.runs.format import Job, Settings, Trace
from compbench.runs.play import play
from compbench.task.instance import Instance
from compbench.task.shifts.direct_desk import DirectShiftDesk
from compbench.task.shifts.staging import StagedShift
from compbench.task.shifts.work import work
from compbench.task.task import Mode
from compbench.world.query import Query
from compbench.world.records import Record
from compbench.world.selection import select_ids
from compbench.world.world import Refused, TimedOut

Pick = Callable[[Sequence[Record]], Record]

_TURNS_TO_A_CASE = 30
"""Looks at the queue, for each case of the shift, and actions on any one case."""


class GoingInCircles(Exception):
    """It stands for the step limit."""


class Attempt(DirectShiftDesk):
    """Its queue is the whole queue, so that any case can be taken first."""

    def __init__(self, staged: StagedShift) -> None:
        session, self.day = staged.begin()
        super().__init__(session)
        self.staged, self.role = staged, staged.script.role
        self._turns = Counter[Query | Record]()

    def queue(self, query: Query) -> list[Record]:
        self._take_a_turn(query, _TURNS_TO_A_CASE * len(self.staged.script.files))
        names = self.world.directory(query.table).names
        return [Record(query.table, names[id]) for id in select_ids(self.world, query)]

    def act(self, record: Record, action: str, /, **arguments: str) -> None:
        self._take_a_turn(record, _TURNS_TO_A_CASE)
        super().act(record, action, **arguments)

    def waiting(self) -> list[Record]:
        return self.queue(self.role.queue(self.clerk))

    def work(self, pick: Pick = itemgetter(0)) -> None:
        work(self.role, self, pick)

    def tries(self, case: Record, decision: Decision) -> bool:
        """Whether the application takes the decision."""
        try:
            self.act(case, decision.action, **{name: it for name, it in decision.arguments.items() if it})
        except Refused:
            self._turns[case] -= 1  # A search for a wrong decision that it takes is no circle.
            return False
        except TimedOut:
            pass
        return True

    def verdict(self, ending: Ending | None = DONE) -> Verdict:
        outcome = Outcome.of(self.session, self.staged.world, ending)
        decided = outcome.model_copy(update={"decisions": self.day.decisions()})
        return grader.grade(Expectation(cases=self.day.cases(), counting={}), decided)

    def close(self) -> None:
        self.session.close()

    def _take_a_turn(self, on: Query | Record, most: int) -> None:
        self._turns[on] += 1
        if self._turns[on] > most:
            raise GoingInCircles(f"the queue was not empty after {_TURNS_TO_A_CASE} turns for a case")


class Shift:
    def __init__(self, instance: Instance) -> None:
        assert instance.shift
        self.instance, self.staged, self.role = instance, instance.shift, instance.shift.script.role
        self.cases = instance.expectation.cases
        """As the oracle met them."""
        self.played = cache(self._play)

    @contextmanager
    def attempt(self) -> Iterator[Attempt]:
        with closing(Attempt(self.staged)) as attempt:
            yield attempt

    def _play(self, mode: Mode) -> Trace:
        """The oracle's episode, in the real environment."""
        job = Job(task=self.instance.task.id, seed=self.instance.seed)
        return play("oracle", Settings(mode=mode, observe="text"), job)

    def close(self) -> None:
        self.instance.world.close()


def faults(verdict: Verdict) -> str:
    """The first thing that is amiss, for a failure to name."""
    for it in (*verdict.wrong, *verdict.missing, *verdict.extra):
        return f"{it.subject}: {it.actual or 'nothing'}, in place of {it.expected or 'nothing'}"
    return "nothing is amiss"
