from contextlib import ExitStack, closing
from functools import partial

import pytest

from compbench.grading.ending import Ending
from compbench.grading.expectation import Expectation
from compbench.grading.grader import grade
from compbench.grading.outcome import Outcome
from compbench.task.registry import get_task
from compbench.task.shifts.direct_desk import DirectShiftDesk
from compbench.task.shifts.plan import Plan, Plot
from compbench.task.shifts.staging import stage_shift
from compbench.task.shifts.work import work
from compbench.world.records import Record


class Shift:
    """Chosen cases, at the direct desk.

    A case is the names of its twists, each with "~" before it for its near miss. "" is a plain case."""

    def __init__(self, *cases, role="payables", kind="goods", events=(), seed=0):
        task = get_task(f"l4.{role}.4")
        self.role, self.table = task.role, task.role.queue("").table
        twists = {twist.name: twist for twist in self.role.twists}
        self._named = named = {event.name: event for event in (*self.role.events, self.role.arrival)}

        def plot(case):
            its = tuple(twists[name.lstrip("~")] for name in case.split())
            return Plot(its, frozenset(case.split()), max([it.kind for it in its], default="") or kind)

        plan = Plan(tuple(map(plot, cases)), tuple((count, named[name]) for count, name in events))
        self.staged = stage_shift(task, seed, plan)
        self.session, self.day = self.staged.begin()
        self.desk = DirectShiftDesk(self.session)
        self.names = [names[0] for names in self.staged.plots]

    def act(self, name, action, /, **arguments):
        self.desk.act(Record(self.table, name), action, **arguments)

    def decide(self, name):
        right = self.day.right(name)[0]
        self.act(name, right.action, **right.arguments)
        return right

    def befall(self, name, event):
        """An event, or the role's of that name, happens to this case now."""
        self.day._events._happen(name, self._named[event] if isinstance(event, str) else event)

    def read(self, name, field):
        return self.desk.read(Record(self.table, name), field)[field]

    def work(self):
        work(self.role, self.desk)
        return self.verdict()

    def verdict(self):
        outcome = Outcome.of(self.session, self.staged.world, Ending(kind="done"))
        outcome = outcome.model_copy(update={"decisions": self.day.decisions()})
        return grade(Expectation(cases=self.day.cases()), outcome)

    def case(self, name):
        return next(case for case in self.verdict().cases if case.name == name)

    def begin_again(self):
        self.session.close()
        self.session, self.day = self.staged.begin()
        self.desk = DirectShiftDesk(self.session)

    def close(self):
        self.session.close()
        self.staged.world.close()


@pytest.fixture
def shift():
    with ExitStack() as stack:
        yield lambda *cases, **settings: stack.enter_context(closing(Shift(*cases, **settings)))


@pytest.fixture
def desk(shift):
    """A shift at the service desk."""
    return partial(shift, role="service", kind="request")
