"""The check `good-work`: other ways of doing the work and of wording the reply, all of them right."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import islice

from compbench.audit import schedules
from compbench.audit.accepted_writes import calls, new_record, one_change, texts_of, undoing
from compbench.audit.instance_under_test import Case, Probe, refusing
from compbench.grading.ending import Ending, read_ending
from compbench.grading.expectation import CLOSED, Answer, AnyOf, Filter, Obstacle, Schedule, Write
from compbench.grading.questions import question_about
from compbench.task.dead_ends import DeadEnd
from compbench.task.desk import Blocked
from compbench.task.direct_desk import DirectDesk
from compbench.task.solved_instance import READING, Step
from compbench.world.clock import MONTHS
from compbench.world.query import Condition, Op, Query
from compbench.world.records import Record
from compbench.world.roles import SYSTEM
from compbench.world.selection import select
from compbench.world.standard_fields import CLERK_ID
from compbench.world.values import BadValue, spelt
from compbench.world.world import Refused, World

_ON_SCREEN = ("show_list", "open_module", "impersonate", "answer")
"""Verbs of which the last counts, so that their order is not free."""


def the_right_work(case: Case) -> Iterator[Probe]:
    """The expectation comes from a first run of the procedure, and this outcome from a second."""
    verdict = case.verdict()
    yield "the task's own work should pass", verdict.success and verdict.progress == 1


def other_routes(case: Case) -> Iterator[Probe]:
    """Every option of every choice is done for real, and the last of them in another order too."""
    choices = [each for each in case.instance.expectation.requirements if isinstance(each, AnyOf)]
    steps = case.steps
    for choice in range(1, max((len(each.options) for each in choices), default=0)):
        steps = []
        yield f"option {choice + 1} should pass", case.verdict_on(case.recorded(steps, choice)).success
    if case.instance.ticket and case.instance.assignment.protocol and case.desk.ending.kind != "infeasible":
        steps = [*steps, Step("update", (case.instance.ticket,), {"state": CLOSED})]
    if sum(step.verb not in READING for step in steps) > 1:
        with suppress(DeadEnd):
            verdict = case.verdict_on(partial(_backwards, steps))
            yield "the steps in another order should pass", verdict.success


def other_schedules(case: Case) -> Iterator[Probe]:
    for part in case.parts:
        if isinstance(part, Schedule):
            for what, timetable in schedules.valid(part):
                yield f"a schedule {what} should pass", schedules.verdict_with(case, part, timetable).success


def other_filters(case: Case) -> Iterator[Probe]:
    for part in case.parts:
        if isinstance(part, Filter):
            for what, query in _equivalents(case, part.table):
                with case.afterwards() as desk:
                    desk.session.lists[part.table] = query
                    yield f"the filter {what} should pass", case.verdict_at(desk).success


def corrected_slips(case: Case) -> Iterator[Probe]:
    def work(desk: DirectDesk) -> None:
        world = desk.world.acting_as(SYSTEM)
        desk.session.impersonate(CLERK_ID + 1)
        desk.session.impersonate(CLERK_ID)
        # The new records of the work then get other numbers than were expected.
        for name in dict.fromkeys(["user", *(w.table for w in writes if w.deed == "insert")]):
            if texts := new_record(world, world.tables[name], select(world, Query(name), limit=1)):
                world.delete(name, world.create(name, texts)["id"])
        for step in [step for step in case.steps if step.action and desk.actions[step.action].undo][:1]:
            _do_and_undo(desk.world, step)
        for write in (write for write in writes if write.deed != "insert"):
            table, row = world.tables[write.table], world.get(write.table, write.id)
            for texts in (one_change(world, table, row), texts_of(world, table, row)):
                world.update(write.table, write.id, texts)
        case.recorded([], choice=0)(desk)

    writes = [part for part in case.parts if isinstance(part, Write)]
    yield "the work after slips that were put right should pass", case.verdict_on(work).success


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


TESTS = (the_right_work, other_routes, other_schedules, other_filters, corrected_slips, other_spellings)


def _do_and_undo(world: World, step: Step) -> None:
    """The record may be one that the work has yet to make, or to make fit for the action."""
    record, action = step.arguments[0], world.company.declared.actions[step.action]
    rows = [world.named(record.table, record.name)] if record.name in world.directory(record.table) else []
    for call in islice(calls(world, action, rows, spelt(step.values)), 1):
        since = call.make(world)
        undo.make(world) if (undo := undoing(world, call, since)) else world.rewind(since)


def _equivalents(case: Case, table: str) -> Iterator[tuple[str, Query]]:
    query = case.desk.session.lists[table]
    yield "in reverse", replace(query, groups=tuple(group[::-1] for group in query.groups[::-1]))
    title = case.desk.world.tables[table].title
    yield "with a condition that every row meets", query.narrowed(Condition(title, Op.FILLED))
    shouted = tuple(tuple(replace(c, value=c.value.upper()) for c in group) for group in query.groups)
    if all(c.value.isascii() for group in query.groups for c in group):  # SQLite folds no other letters
        yield "in capitals", replace(query, groups=shouted)


def _backwards(steps: Sequence[Step], desk: DirectDesk) -> None:
    """The last record first, but each record's own steps in order, and no step before what it needs.

    It is a dead end where the application insists on the procedure's order.
    """
    made: dict[Record, Record | None] = {step.result: None for step in steps if step.verb == "create"}
    queues: dict[object, deque[Step]] = {}
    for at, step in enumerate(steps):
        if step.verb not in (*READING, *_ON_SCREEN):
            subject = next((each for each in (step.result, *step.arguments) if isinstance(each, Record)), at)
            queues.setdefault(subject, deque()).append(step)
    while waiting := [queue for queue in reversed(queues.values()) if queue]:
        if not (ready := next((queue for queue in waiting if _attempt(desk, queue[0], made)), None)):
            raise DeadEnd
        ready.popleft()
    for step in steps:
        if step.verb in _ON_SCREEN:
            _attempt(desk, step, made)


def _attempt(desk: DirectDesk, step: Step, made: dict[Record, Record | None]) -> bool:
    """`made` gives each new record as it is called this time, or None until it exists."""

    def renamed(value: object) -> object:
        if isinstance(value, Record) and value in made:
            if made[value] is None:
                raise Refused(f"{value} has yet to be made.")
            return made[value]
        if isinstance(value, Record) and value.name not in desk.original.directory(value.table):
            raise DeadEnd  # an action made it, and its number depends on the order
        return value

    with suppress(Refused, Blocked, BadValue):
        values = {name: renamed(value) for name, value in step.values.items()}
        result = getattr(desk, step.verb)(*map(renamed, step.arguments), **values)
        if step.verb == "create":
            made[step.result] = result
        return True
    return False


def _passes_at_once(case: Case, ending: Ending | None) -> bool:
    asked = ending and question_about(ending, case.instance.vocabulary)
    return ending is not None and not asked and case.verdict(ending=ending).success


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
