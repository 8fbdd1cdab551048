"""What people are called, and names that sound like those of the company's records but are none."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import count

from compbench.authoring import Dice
from compbench.world.world import World

from .wording import words

Name = tuple[str, str]

CAN_BE_STRANGERS = ("group", "location", "user")


@dataclass(frozen=True)
class Person:
    first_name: str
    last_name: str
    user_id: str
    email: str


def draw_name(dice: Dice) -> Name:
    return dice.choice(words("names")["first"]), dice.choice(words("names")["last"])


def enrol(name: Name, taken_ids: Container[str], domain: str) -> Person:
    """Ana Ruiz becomes aruiz, or aruiz2 if that is taken."""
    first, last = name
    stem = f"{first[0]}{last}".lower()
    candidates = (stem if n == 1 else f"{stem}{n}" for n in count(1))
    user_id = next(candidate for candidate in candidates if candidate not in taken_ids)
    return Person(first, last, user_id, f"{user_id}@{domain}")


def newcomer(world: World, dice: Dice) -> Person:
    """Someone whose name and user ID nobody in the world has."""
    directory = world.directory("user")
    while " ".join(name := draw_name(dice)) in directory:
        pass
    return enrol(name, directory, world.company.mail_domain)


def stranger(world: World, table: str, like: str, dice: Dice) -> str:
    """Someone else, a group of the same trade or a site in the same region."""
    if table == "user":
        person = newcomer(world, dice)
        return f"{person.first_name} {person.last_name}"
    listed, original, taken = words("organisation"), world.named(table, like), world.directory(table)
    if table == "group":
        names: list[str] = listed["groups"][original["category"]]["names"]
        return dice.choice([name for name in names if name not in taken])
    # Not even a city with a warehouse, which someone could take for what was meant.
    sites = " ".join(taken.names.values())
    cities = [city for city, _ in listed["regions"][original["region"]]["cities"] if city not in sites]
    return f"{dice.choice(cities)} {original['type'].title()}"
