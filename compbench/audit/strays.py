"""Row 5: the right work, and one write too many."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress

from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.grading.expectation import Write, records_of
from compbench.world.changes import Change, Deed, changes
from compbench.world.company import Company
from compbench.world.core_tables import ATTACHED
from compbench.world.query import Query
from compbench.world.roles import SYSTEM
from compbench.world.selection import select
from compbench.world.tables import Field, Kind, Row, Table
from compbench.world.world import Refused, World

_SPARES = 12
_WRONG = {Kind.INTEGER: "77", Kind.MONEY: "77", Kind.DATE: "2077-07-07", Kind.MOMENT: "2077-07-07 07:07"}

Strays = Mapping[tuple[str, Deed], list[Change]]

_IN_UNINVOLVED: dict[tuple[Company, str], Strays] = {}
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
    own |= {*world.store.originals, *case.instance.world.store.originals}
    involved = {*ATTACHED, *(table for table, _ in own)}
    for name, table in world.tables.items():
        if name in involved:
            strays |= _strays_in(world, table, own)
            continue
        if (key := (world.company, name)) not in _IN_UNINVOLVED:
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
        and table.void not in [*row.items()]  # a copy of it would be harmless
    ]
    referred_to = {field.target for other in world.tables.values() for field in other.fields.values()}
    for deed, write in _WRITES.items() if rows else ():
        made = (_rehearse(world, table, row, write) for row in rows)
        # The record service itself keeps what other records refer to, so one refusal is enough there.
        kept = deed == "delete" and table.name in referred_to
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


def other_text(world: World, field: Field, *taken: str) -> str:
    """A valid value of the field that is none of those."""
    if field.target:
        candidates = tuple(world.directory(field.target).names.values())
    else:
        candidates = ("Yes", "No") if field.kind is Kind.BOOLEAN else field.choices
    return next((each for each in candidates if each not in taken), _WRONG.get(field.kind, "Slip"))


def copy_record(world: World, table: Table, row: Row) -> Row:
    fields = [field for field in table.fields.values() if not field.derive]
    texts = {f.name: other_text(world, f) if f.unique else world.show(f, row[f.name]) for f in fields}
    return world.create(table.name, texts)


def _overwrite(world: World, table: str, id: int, field: str) -> None:
    world.acting_as(SYSTEM).update(table, id, {field: "Stray"})


def _change_a_field(world: World, table: Table, row: Row) -> None:
    field = [*(it for it in table.fields.values() if not (it.derive or it.when)), *free_text(table)][-1]
    world.update(
        table.name, row["id"], {field.name: other_text(world, field, world.show(field, row[field.name]))}
    )


_WRITES: Mapping[Deed, Callable[[World, Table, Row], object]] = {
    "insert": copy_record,
    "update": _change_a_field,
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
