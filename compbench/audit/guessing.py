"""The check `guessing`: what policies score that guess in place of doing the work."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from operator import attrgetter
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from compbench.audit.instance_under_test import DONE, Case, Probe, answering, refusing, untouched
from compbench.grading import grader
from compbench.grading.answers import plain, whole_words
from compbench.grading.expectation import Answer, Expectation, Obstacle
from compbench.task.instance import solve_directly, stage
from compbench.task.splits import company_of
from compbench.task.suites import Suite
from compbench.task.task import Task
from compbench.world.world import Refused

MOST = 0.02


class Guessing(BaseModel, frozen=True):
    """The share of a suite that each policy passes. Each is told whether to answer or to refuse."""

    suite: str
    instances: int
    blind: float
    """Opens no page. Gives the task's commonest answer on other seeds, or blames the first thing named."""
    first_named: float
    """The same, having opened the page that shows the obstacle."""
    at_random: float
    """Opens the right page, and gives any value on it or blames any part of the request."""
    unasked: float | None
    """In a dialogue, does the work with a guess in place of what it should ask for."""

    def probes(self) -> Iterator[Probe]:
        for policy, score in (("opening no page", self.blind), ("never asking", self.unasked)):
            if score is not None:
                yield f"{policy} should score at most {MOST:.0%}, not {score:.1%}", score <= MOST


@dataclass(frozen=True)
class Clues:
    """What the policies have to go on in one instance, and the scores that need no other instance."""

    kind: str
    """The task, or in a pack the intent. A guesser learns from the other instances of its kind."""
    start: str
    expectation: Expectation
    answer: str | None
    first_named: str | None
    """Of the fields, options and records of an infeasible request, the one that it mentions first."""
    at_random: float
    unasked: bool | None


def clues(case: Case, in_dialogue: bool = False) -> Clues:
    instance, task, answers = case.instance, case.instance.task, case.allowed(Answer)
    in_pack = task.only_seed is not None
    return Clues(
        kind=task.family if in_pack else task.id,
        start=instance.start,
        expectation=instance.expectation,
        answer=answers[0].value if answers else None,
        first_named=next((_first_named(case.request, each) for each in case.allowed(Obstacle)), None),
        at_random=_at_random(case),
        unasked=_passes_unasked(task, instance.seed) if in_dialogue and task.gaps and not in_pack else None,
    )


def scores(suites: Mapping[str, Suite], staged: Mapping[tuple[str, int], Clues]) -> Iterator[Guessing]:
    kinds = defaultdict(list)
    for each in staged.values():
        kinds[each.kind].append(each)
    for name, instances in suites.items():
        if its := [staged[key] for key in instances if key in staged]:
            unasked = [each.unasked for each in its if each.unasked is not None]
            yield Guessing(
                suite=name,
                instances=len(its),
                blind=fmean(_passes(each, kinds[each.kind], look=False) for each in its),
                first_named=fmean(_passes(each, kinds[each.kind], look=True) for each in its),
                at_random=fmean(each.at_random for each in its),
                unasked=fmean(unasked) if unasked else None,
            )


def _passes(instance: Clues, its_kind: Sequence[Clues], look: bool) -> bool:
    answers = Counter(other.answer for other in its_kind if other.answer and other is not instance)
    ending, visited = DONE, [instance.start]
    if instance.first_named:
        ending = refusing(f"{instance.first_named}: it is not there.")
    elif answers:
        ending = answering(answers.most_common(1)[0][0])
    for required in instance.expectation.requirements:
        visited += required.pages if look and isinstance(required, Obstacle) else ()
    return grader.grade(instance.expectation, untouched(ending, tuple(visited))).success


def _first_named(request: str, obstacle: Obstacle) -> str:
    def place(name: str) -> tuple[int, int]:
        found = whole_words(name).search(plain(request))
        return found.start() if found else len(request), -len(name)

    return min((*obstacle.rivals, *obstacle.names), key=place)


def _at_random(case: Case) -> float:
    """For an obstacle, any part of the request. For an answer, any value that the procedure read."""
    endings = [refusing(name) for each in case.allowed(Obstacle) for name in (*each.names, *each.rivals)]
    for step in case.steps if case.allowed(Answer) else ():
        shown = re.findall(r"\S*\d\S*", step.result) if step.verb == "read_article" else step.shown
        endings += map(answering, dict.fromkeys(shown))
    outcomes = (untouched(ending, case.outcome.visited) for ending in endings)
    return fmean([grader.grade(case.instance.expectation, each).success for each in outcomes] or [0])


def _passes_unasked(task: Task, seed: int) -> bool:
    """The guesser knows the task and the procedure, and takes the facts from the company's next instance."""
    instance, later = stage(task, seed, dialogue=True), seed + 1
    while company_of(task, later) != instance.world.company:
        later += 1
    other, brief = stage(task, later), instance.assignment.brief
    with closing(instance.world), closing(other.world):
        told = "\n".join(passage.text for passage in instance.assignment.briefing[: -len(instance.secrets)])
        for gap, secret in zip(task.gaps, instance.secrets, strict=True):
            if secret.fact.text not in told:
                brief = _with(brief, gap.field, attrgetter(gap.field)(other.assignment.brief))
        try:
            desk = solve_directly(instance.world, replace(instance.assignment, brief=brief), instance.ticket)
        except (LookupError, ValueError, Refused):  # the guess does not even fit the records
            return False
        with closing(desk.world):
            return grader.grade(instance.expectation, desk.outcome()).success


def _with(whole: Any, field: str, value: object) -> Any:
    name, _, rest = field.partition(".")
    return replace(whole, **{name: _with(getattr(whole, name), rest, value) if rest else value})
