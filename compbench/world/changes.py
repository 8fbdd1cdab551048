"""The net difference between a world and the state that it was copied from."""

from typing import Literal

from pydantic import BaseModel

from compbench.world.records import World
from compbench.world.schema import Row, Table

Deed = Literal["insert", "update", "delete"]


class Change(BaseModel, frozen=True):
    """One record's net change, as the pages show it. An update lists only the fields that differ."""

    table: str
    id: int
    deed: Deed
    name: str
    before: dict[str, str] = {}
    after: dict[str, str] = {}


def changes(world: World, original: World) -> list[Change]:
    """Records in the order in which they were first written. Writes that cancel out leave nothing."""
    found = []
    for (name, id), before in world.store.journal.items():
        table, after = world.tables[name], world.store.get(name, id)
        if before and after:
            if fields := [field for field in table.fields if before[field] != after[field]]:
                old, new = _shown(original, table, before, fields), _shown(world, table, after, fields)
                found.append(
                    Change(
                        table=name,
                        id=id,
                        deed="update",
                        name=original.name(name, before),
                        before=old,
                        after=new,
                    )
                )
        elif after:
            new = _shown(world, table, after, list(table.fields))
            found.append(Change(table=name, id=id, deed="insert", name=_name(world, name, after), after=new))
        elif before:
            old = _shown(original, table, before, list(table.fields))
            found.append(
                Change(table=name, id=id, deed="delete", name=original.name(name, before), before=old)
            )
    return found


def _name(world: World, table: str, row: Row) -> str:
    if table == "note":
        return f"on {world.name(row['table'], world.get(row['table'], row['record']))}"
    return world.name(table, row)


def _shown(world: World, table: Table, row: Row, fields: list[str]) -> dict[str, str]:
    return {name: world.show(table[name], row[name]) for name in fields}
