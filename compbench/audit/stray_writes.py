"""The check `stray-writes`: the right work, and one write too many."""

from collections.abc import Callable, Iterator

from compbench.audit.accepted_writes import accepts, new_record, one_change
from compbench.audit.instance_under_test import Case, Probe
from compbench.grading.expectation import Write
from compbench.world.changes import Change, changes
from compbench.world.company import Company
from compbench.world.core_tables import ATTACHED
from compbench.world.query import Query
from compbench.world.roles import SYSTEM
from compbench.world.tables import Table
from compbench.world.world import World

_IN_UNINVOLVED: dict[tuple[Company, str], dict[str, list[Change]]] = {}
"""By company and table. Where neither staging nor the work writes, a stray is the same in every instance."""


def stray_writes(case: Case) -> Iterator[Probe]:
    """They are made with the system's rights, as the grader should not rely on the clerk's being few."""
    world = case.desk.world.acting_as(SYSTEM)
    involved = {*ATTACHED, *(table for table, _ in (*case.own, *case.instance.world.store.originals))}
    for name, table in world.tables.items():
        known = {} if name in involved else _IN_UNINVOLVED
        if (key := (world.company, name)) not in known:
            known[key] = dict(_strays(case, world, table))
        for deed, made in known[key].items():
            verdict = case.verdict(changes=(*case.outcome.changes, *made))
            caught = not verdict.success and name in (difference.table for difference in verdict.extra)
            yield f"a stray {deed} in {name} should fail as extra", caught
    for part in case.parts:
        if isinstance(part, Write) and part.deed == "update":
            row = world.get(part.table, part.id)
            for field, text in one_change(world, world.tables[part.table], row, but=part.values).items():
                with case.afterwards() as desk:
                    desk.world.acting_as(SYSTEM).update(part.table, part.id, {field: text})
                    verdict = case.verdict_at(desk)
                yield f"a stray {field} on {part.name} should fail as extra", bool(verdict.extra)


def _strays(case: Case, world: World, table: Table) -> Iterator[tuple[str, list[Change]]]:
    """What each kind of write changes. One that the application refuses on every record is no case."""

    def made_by(write: Callable[..., object], *arguments: object) -> list[Change]:
        with world.rehearsal() as trial:
            write(trial, table.name, *arguments)
            return changes(trial, case.instance.world)

    rows = case.spares(Query(table.name))
    if (texts := new_record(world, table, rows)) is not None:
        yield "insert", made_by(World.create, texts)
    if update := next(((row["id"], it) for row in rows if (it := one_change(world, table, row))), None):
        yield "update", made_by(World.update, *update)
    # The application itself keeps what other records refer to, so one refusal is enough there.
    targets = {field.target for other in world.tables.values() for field in other.fields.values()}
    for row in rows[:1] if table.name in targets else rows:
        if accepts(world, World.delete, table.name, row["id"]):
            yield "delete", made_by(World.delete, row["id"])
            break
