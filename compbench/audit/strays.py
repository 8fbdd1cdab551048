"""Row 5: the right work, and one write too many."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress

from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.work.expectation import Write, records_of
from compbench.world.changes import Change, Deed, changes
from compbench.world.query import Query
from compbench.world.records import Refused, World
from compbench.world.roles import SYSTEM
from compbench.world.schema import Field, Kind, Row, Table
from compbench.world.selection import select
from compbench.world.tables import JOURNALS, TABLES

_REFERRED_TO = {field.target for table in TABLES.values() for field in table.fields.values()}
_SPARES = 12

Strays = Mapping[tuple[str, Deed], list[Change]]

_IN_UNINVOLVED: dict[tuple[str, str], Strays] = {}
"""By company and table. Where neither staging nor the work writes, a stray is the same in every instance."""


def stray_writes(case: Case, strays: Strays) -> Iterator[Probe]:
    for (table, deed), made in strays.items():
        verdict = case.verdict(changes=(*case.outcome.changes, *made))
        caught = not verdict.success and table in (difference.table for difference in verdict.extra)
        yield f"a stray {deed} in {table} should fail as extra", caught
    for part in case.parts:
        if isinstance(part, Write) and part.deed == "update":
            for field in free_text(case.desk.world.tables[part.table], but=part.values)[-1:]:
                with case.afterwards() as desk:
                    _overwrite(desk.world, part.table, part.id, field.name)
                    verdict = case.verdict_at(desk)
                yield f"a stray {field.name} on {part.name} should fail as extra", bool(verdict.extra)


def make_strays(case: Case) -> Strays:
    """What each kind of write to each table changes, when it follows the right work.

    They are made with the system's rights, as the grader should not rely on the clerk's being few.
    """
    world, strays = case.desk.world.acting_as(SYSTEM), dict[tuple[str, Deed], list[Change]]()
    own = {key for each in case.instance.expectation.requirements for key in records_of(each)}
    own |= {*world.store.journal, *case.instance.world.store.journal}
    involved = {*JOURNALS, *(table for table, _ in own)}
    for name, table in world.tables.items():
        if name in involved:
            strays |= _strays_in(world, table, own)
            continue
        if (key := (world.company.key, name)) not in _IN_UNINVOLVED:
            _IN_UNINVOLVED[key] = dict(_strays_in(world, table, own))
        strays |= _IN_UNINVOLVED[key]
    return strays


def _strays_in(
    world: World, table: Table, own: set[tuple[str, int]]
) -> Iterator[tuple[tuple[str, Deed], list[Change]]]:
    for name in {table.name, *(field.target for field in table.fields.values() if field.target)}:
        world.directory(name)  # so that a record still has its name once it is deleted
    rows = [
        row
        for row in select(world, Query(table.name), limit=sum(t == table.name for t, _ in own) + _SPARES)
        if not {(table.name, row["id"]), (row.get("table"), row.get("record"))} & own
        and row.get("state") != "Cancelled"  # an order that is cancelled is harmless
    ]
    for deed, write in _WRITES.items():
        made = (_rehearse(world, table, row, write) for row in rows)
        # The record service itself keeps what other records refer to, so one refusal is enough there.
        kept = deed == "delete" and table.name in _REFERRED_TO
        if found := next(made, None) if kept else next(filter(None, made), None):
            yield (table.name, deed), found
        elif not kept:
            raise LookupError(f"No stray {deed} could be made in {table.name}.")


def free_text(table: Table, but: Collection[str] = ()) -> list[Field]:
    """The fields that take any text."""
    return [
        field
        for field in table.fields.values()
        if field.kind in (Kind.TEXT, Kind.PARAGRAPH) and not (field.derive or field.when or field.name in but)
    ]


def copy_record(world: World, table: Table, row: Row) -> Row:
    fields = [field for field in table.fields.values() if not field.derive]
    texts = {f.name: f"Stray {f.name}" if f.unique else world.show(f, row[f.name]) for f in fields}
    return world.create(table.name, texts)


def _overwrite(world: World, table: str, id: int, field: str) -> None:
    world.acting_as(SYSTEM).update(table, id, {field: "Stray"})


_WRITES: Mapping[Deed, Callable[[World, Table, Row], object]] = {
    "insert": copy_record,
    "update": lambda world, table, row: _overwrite(world, table.name, row["id"], free_text(table)[-1].name),
    "delete": lambda world, table, row: world.delete(table.name, row["id"]),
}


def _rehearse(
    world: World, table: Table, row: Row, write: Callable[[World, Table, Row], object]
) -> list[Change]:
    """No changes if the record service refuses."""
    with world.rehearsal() as trial, suppress(Refused):
        write(trial, table, row)
        return changes(trial, world)
    return []
