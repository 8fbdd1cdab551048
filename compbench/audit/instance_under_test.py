"""An instance with its right work done, which each check then spoils or varies in its own way."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from compbench.grading import grader
from compbench.grading.ending import Ending
from compbench.grading.expectation import AnyOf, Plain, records_in
from compbench.grading.outcome import Outcome
from compbench.grading.verdict import Verdict
from compbench.task.desk import Desk
from compbench.task.direct_desk import DirectDesk
from compbench.task.solved_instance import SolvedInstance
from compbench.world.query import Query
from compbench.world.selection import select
from compbench.world.tables import Row

R = TypeVar("R", bound=Plain)

Probe = tuple[str, bool]
"""One thing that a check tries: what ought to be so, and whether it is."""

DONE = Ending(kind="done")
_SPARES = 12


class Case(SolvedInstance):
    def allowed(self, kind: type[R]) -> list[R]:
        """The requirements of a kind, in any option."""
        required = self.instance.expectation.requirements
        options = (it for each in required for it in (each.options if isinstance(each, AnyOf) else [[each]]))
        return [part for option in options for part in option if isinstance(part, kind)]

    @property
    def request(self) -> str:
        """All that the agent is told: the goal, or the ticket and the protocol."""
        return "\n".join(passage.text for passage in self.instance.assignment.briefing)

    @cached_property
    def own(self) -> set[tuple[str, int]]:
        """The table and id of each record that right work may write."""
        expectation = self.instance.expectation
        required = records_in(expectation.requirements)
        ticket = [("ticket", expectation.leeway.ticket)] if expectation.leeway else []
        return {*required, *self.desk.world.store.originals, *ticket}

    def spares(self, query: Query) -> list[Row]:
        """Some records that the work has nothing to do with. A void one's copy would count for nothing."""
        world, name = self.desk.world, query.table
        return [
            row
            for row in select(world, query, limit=sum(table == name for table, _ in self.own) + _SPARES)
            if not {(name, row["id"]), (row.get("table"), row.get("record"))} & self.own
            and world.tables[name].void not in [*row.items()]
        ]

    def verdict(self, **edits: object) -> Verdict:
        """On the right outcome, with some of it replaced."""
        return grader.grade(self.instance.expectation, self.outcome.model_copy(update=edits))

    def verdict_at(self, desk: DirectDesk) -> Verdict:
        return grader.grade(self.instance.expectation, desk.outcome())

    def verdict_on(self, work: Callable[[DirectDesk], object]) -> Verdict:
        """On other work, done from the start. At L3 the ticket is closed after it."""
        desk = self.solve(work)
        with closing(desk.world):
            return self.verdict_at(desk)

    @contextmanager
    def afterwards(self) -> Iterator[DirectDesk]:
        """The desk as the right work left it. What more is done there is taken back at the end."""
        desk, session = copy(self.desk), self.desk.session
        with session.world.rehearsal() as world:
            world.store.originals.update(session.world.store.originals)
            desk.session = replace(session, world=world, visited=[*session.visited], lists={**session.lists})
            yield desk

    def perform(self, desk: Desk, rules: object = None) -> None:
        """Do the job, by the rules in force unless others are given."""
        brief = self.instance.assignment.brief
        self.instance.task.perform(desk, brief if rules is None else replace(brief, rules=rules))


def untouched(ending: Ending, visited: tuple[str, ...] = ()) -> Outcome:
    """The outcome of an episode in which nothing was changed."""
    return Outcome(changes=(), page="/", visited=visited, impersonated=None, lists={}, ending=ending)


def answering(text: str) -> Ending:
    return Ending(kind="answer", text=text)


def refusing(text: str) -> Ending:
    return Ending(kind="infeasible", text=text)
