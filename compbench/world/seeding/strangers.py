"""Names that sound like one of the company's records, and are none."""

from compbench.world.dice import Dice
from compbench.world.records import World

from .naming import newcomer
from .wording import words

CAN_BE_STRANGERS = ("group", "location", "user")


def stranger(world: World, table: str, dice: Dice) -> str:
    if table == "user":
        person = newcomer(world, dice)
        return f"{person.first_name} {person.last_name}"
    names: list[str]
    listed = words("organisation")
    if table == "group":
        names = [name for category in listed["groups"].values() for name in category["names"]]
    else:
        names = [f"{city} Office" for region in listed["regions"].values() for city, _ in region["cities"]]
    # Not even a warehouse in the same city, which someone could take for what was meant.
    taken = {name.split()[0] for name in world.directory(table).names.values()}
    return dice.choice([name for name in names if name.split()[0] not in taken])
