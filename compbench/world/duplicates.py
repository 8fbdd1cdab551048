"""Closing a problem as the duplicate of another, and taking that back."""

from compbench.world.records import Refused, World
from compbench.world.roles import SYSTEM
from compbench.world.schema import Row
from compbench.world.values import BadValue


def mark(world: World, id: int, original: str) -> Row:
    world.require("update", "problem")
    link = world.parse(world.tables["problem"]["duplicate_of"], original)
    if link in (None, id):
        raise BadValue("Name another record, which stays open in place of this one.")
    chain = []
    while link is not None and link not in chain:
        chain.append(link)
        link = world.get("problem", int(link))["duplicate_of"]
    if id in chain:
        name = world.directory("problem").names[int(chain[chain.index(id) - 1])]
        raise BadValue(f"That would go in a circle: {name} is a duplicate of this record. Unmark it first.")
    return world.acting_as(SYSTEM).update("problem", id, {"duplicate_of": original, "state": "Closed"})


def unmark(world: World, id: int) -> Row:
    """A problem that is still closed gets back the state that it had before it was marked."""
    world.require("update", "problem")
    row = world.get("problem", id)
    if row["duplicate_of"] is None:
        raise Refused(f"{row['number']} is not marked as a duplicate.")
    earlier = (entry.before for entry in world.store.history if (entry.table, entry.id) == ("problem", id))
    unmarked = [before for before in earlier if before and before["duplicate_of"] is None]
    state = unmarked[-1]["state"] if unmarked and row["state"] == "Closed" else row["state"]
    return world.acting_as(SYSTEM).update("problem", id, {"duplicate_of": "", "state": state})
