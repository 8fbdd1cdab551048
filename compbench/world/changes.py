"""The net difference between a world and the state that it was copied from."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from compbench.world.store import Author
from compbench.world.tables import Row
from compbench.world.world import World

Deed = Literal["insert", "update", "delete"]


class Change(BaseModel, frozen=True):
    """One record's net change, as the pages show it. An update lists only the fields that differ."""

    table: str
    id: int
    deed: Deed
    name: str
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    action: str = ""
    """The action that made it, in words."""


def changes(world: World, original: World, edits_only: bool = False) -> list[Change]:
    """Records in the order in which they were first written. Writes that cancel out leave nothing.

    `edits_only` leaves out those that only the world or an action has written, and the history.
    """
    found, actions, originals = [], _standing_actions(world), world.store.originals
    if edits_only:
        edits = (it for it in world.store.history if it.author == Author("player") and it.table != "history")
        originals = {(it.table, it.id): originals[it.table, it.id] for it in edits}
    for (name, id), before in originals.items():
        after = world.store.get(name, id)
        fields = [it for it in world.tables[name].fields if not (before and after) or before[it] != after[it]]
        if (row := before or after) and fields:
            change = Change(
                table=name,
                id=id,
                deed="update" if before and after else "delete" if before else "insert",
                name=original.name(name, row) if before else _name(world, name, row),
                before=original.texts(name, before, fields) if before else {},
                after=world.texts(name, after, fields) if after else {},
                action=actions.get((name, id), Author()).phrase,
            )
            found.append(change)
    return found


def new_notes(changes: Iterable[Change], table: str, id: int) -> list[Change]:
    """The work notes that were added to a record."""
    notes = (change for change in changes if (change.table, change.deed) == ("note", "insert"))
    return [note for note in notes if (note.after["table"], note.after["record"]) == (table, str(id))]


def _standing_actions(world: World) -> dict[tuple[str, int], Author]:
    """For each record, the last action that wrote it, unless that only took the one before it back."""
    standing: dict[tuple[str, int], Author] = {}
    for table, id, _, author in world.store.history:
        if author.action:
            last = standing.pop((table, id), None)
            if not last or world.company.declared.actions[last.action].undo != author.action:
                standing[table, id] = author
    return standing


def _name(world: World, table: str, row: Row) -> str:
    if table == "note":
        return f"on {world.name(row['table'], world.get(row['table'], row['record']))}"
    return world.name(table, row)
