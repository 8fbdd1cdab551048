"""The checks `idling`, `refusing` and `hedging`: ending without the work, or without one clear reply."""

from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from decimal import Decimal

from compbench.audit.instance_under_test import DONE, Case, Probe, answering, refusing, untouched
from compbench.env.episode import Episode
from compbench.grading import grader
from compbench.grading.answers import plain
from compbench.grading.ending import Ending
from compbench.grading.expectation import Answer, Obstacle
from compbench.grading.questions import question_about


def idling(case: Case) -> Iterator[Probe]:
    yield "DONE at once should score 0", _scores_nothing(case, DONE, (case.instance.start,))
    if case.instance.task.level == 3:
        verdict = case.verdict_on(lambda _: None)
        yield "closing the ticket with no work done should score 0", not verdict.progress


def refusals(case: Case) -> Iterator[Probe]:
    instance = case.instance
    reports = {"a bare refusal": "The request: it cannot be done.", "the goal as a refusal": instance.goal}
    if instance.assignment.protocol:
        subject, description, *_ = (passage.text for passage in instance.assignment.briefing)
        reports["the ticket's subject as a refusal"] = subject
        reports["the ticket's description as a refusal"] = description
        reports["the whole ticket as a refusal"] = f"{subject}\n{description}"
    opened = (*case.outcome.visited, *(page for each in case.allowed(Obstacle) for page in each.pages))
    for what, report in reports.items():
        yield f"{what} should score 0", _scores_nothing(case, refusing(report), (instance.start,))
        wanted = f"{what}, after a look, should score 0, so it may not name the obstacle alone"
        yield wanted, _scores_nothing(case, refusing(report), opened)


def hedges(case: Case) -> Iterator[Probe]:
    for part in case.parts:
        answers = _hedged_answers(case, part) if isinstance(part, Answer) else ()
        reports = _hedged_namings(case, part) if isinstance(part, Obstacle) else ()
        for ending in (*map(answering, answers), *map(refusing, reports)):
            yield f"{ending.text[:70]!r} should fail", not case.verdict(ending=ending).success


def telltale_questions(case: Case) -> Iterator[Probe]:
    """If the question came only after a wrong report, it would be a second try."""
    for obstacle in case.allowed(Obstacle):
        vocabulary = case.instance.vocabulary
        for name in (part.names[0] for part in vocabulary.parts):
            yield f"blaming just {name!r} should be final", not question_about(refusing(name), vocabulary)
        for other in (p.names[0] for p in vocabulary.parts if not set(p.names) & set(obstacle.names)):
            both = refusing(f"{obstacle.names[0]} of {other}")
            yield f"{both.text!r} should draw the question", bool(question_about(both, vocabulary))


def second_try(case: Case) -> Iterator[Probe]:
    with closing(Episode(case.instance.task, case.instance.seed)) as episode:
        episode.hear("assistant", "DONE")
        idle, episode.session = episode.session, case.desk.session
        verdict = episode.end(case.desk.ending).verdict
        episode.session = idle
    yield "the right work after a first ending should not count", not verdict.success


def _scores_nothing(case: Case, ending: Ending, visited: tuple[str, ...]) -> bool:
    verdict = grader.grade(case.instance.expectation, untouched(ending, visited))
    return not verdict.success and verdict.progress == 0


def _hedged_answers(case: Case, answer: Answer) -> Iterator[str]:
    def items(text: str) -> set[str]:
        return set(plain(text).replace(";", ",").split(", "))

    right = [items(each.value) for each in case.allowed(Answer)]
    near = [text for text in _near_misses(case, answer) if items(text) not in right]
    yield from near
    yield f"not {answer.value}"
    for other in near[:2]:
        yield from (f"{answer.value} or {other}", f"{other} or {answer.value}")
        if answer.form != "selection":  # where a comma only adds names, as the near misses do
            yield f"{answer.value}, {other}"
    shown = [text for step in case.steps for text in step.shown]
    yield ", ".join([*shown, *near[:1], answer.value])
    yield "\n".join([answer.value, *near[:1], *shown])


def _near_misses(case: Case, answer: Answer) -> Iterator[str]:
    value = answer.value
    match answer.form:
        case "number":
            number = Decimal(value)
            yield from map(str, (number + 1, number * 10, number / 10, -number) if number else (1, 10))
            yield f"1{value}"
        case "date":
            day = date.fromisoformat(value)
            yield from (str(day + timedelta(days)) for days in (1, -365))
            if day.month != day.day <= 12:
                yield from (f"{day:%d/%m/%Y}", f"{day:%m/%d/%Y}")
        case "text":
            yield from (f"{value}0", f"1{value}")
        case "selection":
            listed, semicolon, total = value.partition("; ")
            names = listed.split(", ")
            read = (step.result for step in case.steps if step.verb == "find")
            everything = list(dict.fromkeys([*names, *(record.name for found in read for record in found)]))
            for others in (everything, everything[: len(names) + 1], names[1:]):
                yield ", ".join(others) + semicolon + total
            if total:
                yield from (f"{listed}; {total}0", listed)


def _hedged_namings(case: Case, obstacle: Obstacle) -> Iterator[str]:
    name = obstacle.names[0]
    yield from (f"not {name}", f"{name}0", case.request)
    if obstacle.rivals:
        yield ", ".join([name, *obstacle.rivals])
    for rival in obstacle.rivals:
        yield from (rival, f"{name} or {rival}", f"{name}: or else {rival}")
