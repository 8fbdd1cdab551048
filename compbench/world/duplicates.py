"""Closing a problem as the duplicate of another."""

from compbench.world.records import World
from compbench.world.roles import SYSTEM
from compbench.world.schema import Row
from compbench.world.values import BadValue


def mark(world: World, id: int, original: str) -> Row:
    world.require("update", "problem")
    if world.parse(world.tables["problem"]["duplicate_of"], original) in (None, id):
        raise BadValue("Name another record, which stays open in place of this one.")
    return world.acting_as(SYSTEM).update("problem", id, {"duplicate_of": original, "state": "Closed"})
