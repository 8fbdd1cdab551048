"""Names that sound like one of the company's records, and are none."""

from compbench.domains.office.filler.people import newcomer
from compbench.domains.office.filler.wording import words
from compbench.world.dice import Dice
from compbench.world.world import World

CAN_BE_STRANGERS = ("group", "location", "user")


def stranger(world: World, table: str, like: str, dice: Dice) -> str:
    """Someone else, a group of the same trade or a site in the same region."""
    if table == "user":
        person = newcomer(world, dice)
        return f"{person.first_name} {person.last_name}"
    listed, original, taken = words("organisation"), world.named(table, like), world.directory(table)
    if table == "group":
        return str(
            dice.choice(
                [name for name in listed["groups"][original["category"]]["names"] if name not in taken]
            )
        )
    # Not even a city with a warehouse, which someone could take for what was meant.
    sites = " ".join(taken.names.values())
    cities = [city for city, _ in listed["regions"][original["region"]]["cities"] if city not in sites]
    return f"{dice.choice(cities)} {original['type'].title()}"
