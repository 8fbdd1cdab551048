"""An instance with its right work done, which each check then spoils or varies in its own way."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import replace
from typing import TypeVar

from compbench.grading import grader
from compbench.grading.ending import Ending
from compbench.grading.expectation import AnyOf, Expectation, Plain, Schedule, Write, records_of
from compbench.grading.outcome import Outcome
from compbench.grading.verdict import Verdict
from compbench.task.desk import Desk
from compbench.task.direct_desk import DirectDesk
from compbench.task.solved_instance import SolvedInstance

R = TypeVar("R", bound=Plain)

DONE = Ending(kind="done")


class Case(SolvedInstance):
    def allowed(self, kind: type[R]) -> list[R]:
        """The requirements of a kind, in any option."""
        return [part for part in _every_part(self.instance.expectation) if isinstance(part, kind)]

    @property
    def request(self) -> str:
        """All that the agent is told: the goal, or the ticket and the protocol."""
        return "\n".join(passage.text for passage in self.instance.assignment.briefing)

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


def written(part: Write | Schedule) -> set[tuple[str, int]]:
    """The table and id of each record that a requirement changes."""
    return {(part.table, part.id)} if isinstance(part, Write) else records_of(part)


def answering(text: str) -> Ending:
    return Ending(kind="answer", text=text)


def refusing(text: str) -> Ending:
    return Ending(kind="infeasible", text=text)


def _every_part(expectation: Expectation) -> Iterator[Plain]:
    for each in expectation.requirements:
        for option in each.options if isinstance(each, AnyOf) else [[each]]:
            yield from option
