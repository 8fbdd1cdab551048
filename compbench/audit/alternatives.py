"""Row 8: other ways of doing the work, all of them right."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from compbench.audit import timetables
from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.audit.strays import copy_record, free_text
from compbench.audit.undoing import take_back
from compbench.grading.expectation import CLOSED, AnyOf, Filter, Schedule, Write
from compbench.task.desk import Blocked
from compbench.task.direct_desk import DirectDesk
from compbench.task.recording_desk import READING, Step
from compbench.world.acting import act
from compbench.world.query import Condition, Op, Query
from compbench.world.records import Record
from compbench.world.roles import SYSTEM
from compbench.world.selection import select
from compbench.world.standard_fields import CLERK_ID
from compbench.world.values import BadValue, spelt
from compbench.world.world import NotFound, Refused

_ON_SCREEN = ("show_list", "open_module", "impersonate", "answer")
"""Verbs of which the last counts, so that their order is not free."""


def the_right_work(case: Case) -> Iterator[Probe]:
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
        yield "the steps in another order should pass", case.verdict_on(partial(_backwards, steps)).success


def other_schedules(case: Case) -> Iterator[Probe]:
    for part in case.parts:
        if isinstance(part, Schedule):
            for what, timetable in timetables.valid(part):
                yield f"a schedule {what} should pass", timetables.verdict_with(case, part, timetable).success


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
        for table in dict.fromkeys(["user", *(w.table for w in writes if w.deed == "insert")]):
            for row in select(world, Query(table), limit=1):
                world.delete(table, copy_record(world, world.tables[table], row)["id"])
        for step in [step for step in case.steps if step.verb == "act"][:1]:
            record, action = step.arguments[0], desk.actions[step.arguments[1]]
            with suppress(NotFound, Refused):  # it may need what the work does before it
                row, revision = world.named(record.table, record.name), world.store.revision
                texts = spelt({name: it for name, it in step.values.items() if not isinstance(it, Record)})
                result = act(desk.world, action, row["id"], texts)
                if not (action.undo and take_back(desk.world, action, result)):
                    desk.world.rewind(revision)
        for write in (write for write in writes if write.deed != "insert"):
            for field in free_text(world.tables[write.table])[-1:]:
                was = world.show(field, world.get(write.table, write.id)[field.name])
                for text in ("A slip", was):
                    world.update(write.table, write.id, {field.name: text})
        case.recorded([], choice=0)(desk)

    writes = [part for part in case.parts if isinstance(part, Write)]
    yield "the work after slips that were put right should pass", case.verdict_on(work).success


def _equivalents(case: Case, table: str) -> Iterator[tuple[str, Query]]:
    query = case.desk.session.lists[table]
    yield "in reverse", replace(query, groups=tuple(group[::-1] for group in query.groups[::-1]))
    title = case.desk.world.tables[table].title
    yield "with a condition that every row meets", query.narrowed(Condition(title, Op.FILLED))
    shouted = tuple(tuple(replace(c, value=c.value.upper()) for c in group) for group in query.groups)
    if all(c.value.isascii() for group in query.groups for c in group):  # SQLite folds no other letters
        yield "in capitals", replace(query, groups=shouted)


def _backwards(steps: Sequence[Step], desk: DirectDesk) -> None:
    """The last record first, but each record's own steps in order, and no step before what it needs."""
    made: dict[Record, Record | None] = {step.result: None for step in steps if step.verb == "create"}
    queues: dict[object, deque[Step]] = {}
    for at, step in enumerate(steps):
        if step.verb not in (*READING, *_ON_SCREEN):
            subject = next((each for each in (step.result, *step.arguments) if isinstance(each, Record)), at)
            queues.setdefault(subject, deque()).append(step)
    while waiting := [queue for queue in reversed(queues.values()) if queue]:
        if not (ready := next((queue for queue in waiting if _attempt(desk, queue[0], made)), None)):
            raise LookupError(f"In another order, {waiting[0][0].verb} is refused for good.")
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
        return value

    with suppress(Refused, Blocked, BadValue):
        values = {name: renamed(value) for name, value in step.values.items()}
        result = getattr(desk, step.verb)(*map(renamed, step.arguments), **values)
        if step.verb == "create":
            made[step.result] = result
        return True
    return False
