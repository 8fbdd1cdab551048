"""A record's history, as people are told it."""

from compbench.world.clock import NOW
from compbench.world.core_tables import HISTORY
from compbench.world.passages import single_spaced
from compbench.world.standard_fields import CLERK_ID
from compbench.world.tables import Row
from compbench.world.values import spell
from compbench.world.world import World


def entries(world: World, table: str, id: int) -> list[Row]:
    """Oldest first."""
    return sorted(world.attached(HISTORY.name, table, id), key=lambda entry: entry["written"])


def told(world: World, entry: Row) -> dict[str, str]:
    """What is no field of the record, such as a document, is called as the entry calls it."""
    field = world.tables[entry["table"]].fields.get(entry["field"])
    return {
        "written": entry["written"],
        "author": world.directory("user").names[entry["author"]],
        "field": field.label if field else entry["field"],
        "before": single_spaced(entry["before"]),
        "after": single_spaced(entry["after"]),
    }


def warnings(world: World, history: list[Row]) -> list[str]:
    """One for each change that a colleague has made since the shift began."""
    recent = (told(world, it) for it in history if it["written"] >= spell(NOW) and it["author"] != CLERK_ID)
    return [
        f"Changed during your shift by {it['author']}: "
        f"{it['field']} was {it['before'] or 'empty'}, is {it['after'] or 'empty'}"
        for it in recent
    ]
