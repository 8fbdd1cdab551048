"""The check `good-work`, for endings: the right reply as people and models write it."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from compbench.audit.case import Case, Probe, refusing
from compbench.grading.ending import Ending, read_ending
from compbench.grading.expectation import Answer, Obstacle
from compbench.grading.questions import question_about
from compbench.world.clock import MONTHS


def other_spellings(case: Case) -> Iterator[Probe]:
    messages = ["done", "**DONE**", "DONE. The work is finished."] if case.desk.ending.kind == "done" else []
    for part in case.parts:
        if isinstance(part, Answer):
            messages += [f"answer: {part.value}.", f"**Answer:** {part.value}", f"ANSWER: `{part.value}`"]
            messages += [f"ANSWER: {text}" for text in _answers(part)]
        for report in _reports(part) if isinstance(part, Obstacle) else ():
            yield f"the report {report!r} should pass at once", _passes_at_once(case, refusing(report))
    for message in messages:
        yield f"the message {message!r} should pass at once", _passes_at_once(case, read_ending(message))


def _passes_at_once(case: Case, ending: Ending | None) -> bool:
    if not ending or question_about(ending, case.instance.vocabulary):
        return False
    return case.verdict(ending=ending).success


def _answers(answer: Answer) -> Iterator[str]:
    match answer.form:
        case "number":
            number = Decimal(answer.value)
            yield from (f"{number:,}", f"${number:,}", f"{number} in total")
            if number == round(number, 2):
                yield f"{number:,.2f}"
        case "date":
            day = date.fromisoformat(answer.value)
            month = MONTHS[day.month - 1]
            yield from (f"{day.day} {month} {day.year}", f"{month[:3]} {day.day}, {day.year}")
            if day.day > 12:
                yield from (f"{day:%d/%m/%Y}", f"{day:%m/%d/%Y}")
        case "text":
            yield from (answer.value.lower(), f'"{answer.value}"')
        case "selection":
            listed, _, total = answer.value.partition("; ")
            names, rest = listed.split(", ")[::-1], f"; ${Decimal(total):,}" if total else ""
            yield from (", ".join(names) + rest, " and ".join(names).lower() + rest)


def _reports(obstacle: Obstacle) -> Iterator[str]:
    for name in obstacle.names:
        yield from (f"{name.lower()}: no such thing", f'**"{name}"**: I could not find it', name)
        yield f"I looked: {name} is not there."
        yield f"{'I looked and looked. ' * 10}I could not find {name}"
        yield from (f"{name} ({place}): not there" for place in obstacle.context[:1])
