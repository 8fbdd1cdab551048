"""Record numbers, such as KB0020123, where they stand in a text."""

import re

from compbench.world.tables import Row
from compbench.world.world import World

NUMBER = re.compile(r"\b[A-Z]+([0-9]{7})\b")


def numbered(world: World, text: str) -> tuple[str, Row] | None:
    """The table and the row of the record whose number that is, if there is one."""
    if found := NUMBER.fullmatch(text):
        for table in (table.name for table in world.tables.values() if table.title == "number"):
            if (row := world.store.get(table, int(found[1]))) and row["number"] == text:
                return table, row
    return None
