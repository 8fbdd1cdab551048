"""The check `undone-work`: work that is taken back, and records that are deleted or edited to fit."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from compbench.audit.instance_under_test import Case, Probe
from compbench.grading import expectation as required
from compbench.grading.expectation import Note, Plain, Schedule, Write, records_of
from compbench.task.dead_ends import DeadEnd, finding_dead_ends
from compbench.task.direct_desk import DirectDesk
from compbench.task.obstacles import Obstructed
from compbench.world.query import Query
from compbench.world.records import Record
from compbench.world.roles import SYSTEM
from compbench.world.standard_fields import CLERK_ID
from compbench.world.world import Refused


def reversals(case: Case) -> Iterator[Probe]:
    """What the application refuses to undo is no case."""
    for part in case.parts:
        with case.afterwards() as desk, suppress(Refused):
            if what := _undo(case, desk, part):
                yield f"undoing {what} should fail", not case.verdict_at(desk).success


def deletions(case: Case) -> Iterator[Probe]:
    made_or_gone = {(c.table, c.id) for c in case.outcome.changes if c.deed != "update"}
    for table, id in sorted({key for part in case.parts for key in records_of(part)} - made_or_gone):
        with case.afterwards() as desk, suppress(Refused):
            desk.world.delete(table, id)
            yield f"deleting {table} {id} should fail", not case.verdict_at(desk).success


def edited_inputs(case: Case) -> Iterator[Probe]:
    """A record takes another's value in a field that the procedure reads, and the job is then done."""

    def work(record: Record, field: str, text: str, desk: DirectDesk) -> None:
        world = desk.world.acting_as(SYSTEM)
        world.update(record.table, world.named(record.table, record.name)["id"], {field: text})
        # The edit may leave a job that cannot be finished, which is graded as it is.
        with suppress(DeadEnd, Obstructed), finding_dead_ends():
            case.perform(desk)

    for record, field, text in _edits(case):
        with suppress(Refused):
            verdict = case.verdict_on(partial(work, record, field, text))
            yield f"editing {field} of {record} to fit should fail", not verdict.success
            return


def _edits(case: Case) -> Iterator[tuple[Record, str, str]]:
    """Not those that any right way of working would overwrite or delete, which are corrected slips."""
    for step in case.steps:
        for record in step.result if step.verb == "find" else ():
            writes = [w for w in case.allowed(Write) if (w.table, w.name) == (record.table, record.name)]
            table = case.desk.world.tables[record.table]
            for field, text in record.fields.items():
                other = next((each[field] for each in step.result if each[field] != text), None)
                overwritten = any(write.deed != "update" or field in write.values for write in writes)
                if other is not None and not (table[field].derive or overwritten):
                    yield record, field, other


def _undo(case: Case, desk: DirectDesk, part: Plain) -> str | None:
    world = desk.world.acting_as(SYSTEM)
    match part:
        case Write(table=table, deed="insert", id=id) if void := world.tables[table].void:
            world.update(table, id, dict([void]))
            return f"the new {table}, by leaving it as {void[1]},"
        case Write(table=table, deed="insert", id=id):
            world.delete(table, id)
            return f"the new {table}"
        case Write() | Schedule():
            for change in case.outcome.changes:
                if (change.table, change.id) in records_of(part, linked=False):
                    fields = world.tables[change.table]
                    before = {name: text for name, text in change.before.items() if not fields[name].derive}
                    if change.deed == "update":
                        world.update(change.table, change.id, before)
                    else:
                        world.create(change.table, before)
            return f"the {part.deed} of {part.name}" if isinstance(part, Write) else "the schedule"
        case Note(table=table, id=id, name=name):
            for note in world.own_notes(table, id):
                world.delete_note(note["id"])
            return f"the note on {name}"
        case required.Filter(table=table) | required.Sorting(table=table):
            desk.session.lists[table] = Query(table)
            return f"the {part.kind}"
        case required.Page():
            desk.session.see("/")
            return "the visit"
        case required.ActingUser():
            desk.session.impersonate(CLERK_ID)
            return "the impersonation"
    return None  # an ending is final
