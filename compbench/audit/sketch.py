"""What is kept of an instance, for the rows that judge many together."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean
from string import Formatter

from compbench.audit import leaks, protocols
from compbench.audit.case import Case, answering, refusing, untouched
from compbench.grading import grader
from compbench.grading.answers import plain, whole_words
from compbench.grading.expectation import Answer, Expectation, Obstacle, Write
from compbench.task.instance import Instance


@dataclass(frozen=True)
class Sketch:
    task: str
    seed: int
    company: str
    fingerprint: str
    start: str
    expectation: Expectation
    request: str
    """The facts and rules, without the phrasing around them."""
    result: str
    """What is expected, without the numbers that new records happen to get."""
    answer: str | None
    first_named: str | None
    """Of the fields, options and records of an infeasible request, the one that it mentions first."""
    guessed: float
    """The chance of passing by opening the right page and naming something at random."""
    presumed: bool | None
    """Whether the commonest rules give the right result. None where no protocol is needed."""
    rounds: tuple[leaks.Round, ...]


def sketch(case: Case) -> Sketch:
    instance = case.instance
    answers, obstacles = case.allowed(Answer), case.allowed(Obstacle)
    return Sketch(
        task=instance.task.id,
        seed=instance.seed,
        company=instance.world.company.key,
        fingerprint=instance.fingerprint,
        start=instance.start,
        expectation=instance.expectation,
        request="\n".join(_facts(instance)),
        result="\n".join(_result(case)),
        answer=answers[0].value if answers else None,
        first_named=_first_named(case.request, obstacles[0]) if obstacles else None,
        guessed=_guessed(case),
        presumed=protocols.presuming_passes(case)
        if protocols.needs_protocol(case) and instance.task.only_seed is None
        else None,
        rounds=tuple(leaks.rounds(case)),
    )


def _facts(instance: Instance) -> Iterator[str]:
    task, facts = instance.task, vars(instance.assignment.brief)
    if task.protocol:
        yield from _filled(task.tickets[0].subject + task.tickets[0].description, facts)
    yield from _filled(task.protocol.article.body if task.protocol else task.goals[0], facts)


def _filled(template: str, facts: Mapping[str, object]) -> Iterator[str]:
    for _, name, style, _ in Formatter().parse(template):
        if name and re.split(r"[.\[]", name)[0] in facts:
            yield f"{{{name}:{style}}}".format_map(facts)


def _result(case: Case) -> Iterator[str]:
    for part in case.parts:
        if isinstance(part, Write) and part.deed == "insert":
            yield repr(sorted((name, text) for name, text in part.values.items() if isinstance(text, str)))
        elif isinstance(part, Obstacle):
            yield part.names[0]
        elif not (isinstance(part, Write) and part.table == "ticket"):
            yield part.model_dump_json()


def _first_named(request: str, obstacle: Obstacle) -> str:
    def place(name: str) -> tuple[int, int]:
        found = whole_words(name).search(plain(request))
        return found.start() if found else len(request), -len(name)

    return min((*obstacle.rivals, *obstacle.names), key=place)


def _guessed(case: Case) -> float:
    """For an obstacle, any part of the request. For an answer, any value that the procedure read."""
    endings = []
    for obstacle in case.allowed(Obstacle):
        endings += [refusing(name) for name in (*obstacle.names, *obstacle.rivals)]
    if case.allowed(Answer):
        for step in case.steps:
            shown = re.findall(r"\S*\d\S*", step.result) if step.verb == "read_article" else step.shown
            endings += map(answering, dict.fromkeys(shown))
    outcomes = (untouched(ending, case.outcome.visited) for ending in endings)
    return fmean([grader.grade(case.instance.expectation, each).success for each in outcomes] or [0])
