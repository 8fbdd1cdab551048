"""Updating and deleting the rows that are selected in a list: all of them, or none."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from starlette.responses import Response

from compbench.app.pages import stale
from compbench.app.visit import Visit
from compbench.world.paging import ROWS
from compbench.world.query import BadQuery, field_of
from compbench.world.tables import Field, Table
from compbench.world.world import Invalid, NotFound, Refused, World

Write = Callable[[World, int], object]


def update_selected(visit: Visit, table: str) -> Response:
    declared, form = visit.table(table), dict(visit.form)
    field = field_of(declared, form.get("field", ""))
    texts, typed = {field.name: form.get("value", "")}, [replace(field, name="value")]
    return _for_selected(visit, declared, "Updated", lambda world, id: world.update(table, id, texts), typed)


def delete_selected(visit: Visit, table: str) -> Response:
    return _for_selected(visit, visit.table(table), "Deleted", lambda world, id: world.delete(table, id), [])


def _for_selected(visit: Visit, table: Table, did: str, write: Write, typed: Sequence[Field]) -> Response:
    world, names = visit.world, list(dict.fromkeys(name for key, name in visit.form if key == "selected"))
    if not 1 <= len(names) <= ROWS:
        raise BadQuery(f"Select between 1 and {ROWS} rows.")
    with stale.as_shown(visit) as then:
        ids = {then.named(table.name, name)["id"]: name for name in names}
        seen = {id: stale.contents(then, table.name, id) for id in ids}
    left = [world.name(table.name, row) for id in ids if (row := world.store.get(table.name, id))]
    try:
        if moved := [name for id, name in ids.items() if stale.contents(world, table.name, id) != seen[id]]:
            raise _overtaken(moved, left, did)
        _rehearse(world, table, ids, write)
    except (Refused, NotFound) as error:
        rest = [pair for pair in stale.as_of_now(visit) if pair[0] != "selected"]
        return stale.unsaved(visit, error, typed, [*rest, *(("selected", name) for name in left)])
    for id in ids:
        write(world, id)
    return visit.redirect(visit.list_address(table.name), f"{did} {', '.join(names)}.")


def _overtaken(moved: Sequence[str], left: Sequence[str], did: str) -> Refused | NotFound:
    if not left:
        return NotFound(f"Deleted since you opened the list: {', '.join(moved)}.")
    again = f"If you try again, {', '.join(left)} will be {did.lower()}."
    return Refused(f"Changed or deleted since you opened the list: {', '.join(moved)}. {again}")


def _rehearse(world: World, table: Table, names: dict[int, str], write: Write) -> None:
    with world.rehearsal() as rehearsal:
        for id, name in names.items():
            try:
                write(rehearsal, id)
            except Invalid as error:
                raise Refused(f"{name}: {error.words(table)}") from None
