"""What people are called, and names that sound like those of the company's records but are none."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import count

from compbench.authoring import Dice, Scene

from .wording import words

Name = tuple[str, str]

CAN_BE_MISSING = ("group", "location", "user")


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


def newcomer(scene: Scene, name: Name | None = None) -> Person:
    """Someone whose user ID nobody in the world has, nor their name unless it is given."""
    directory = scene.world.directory("user")
    names = (draw_name(scene.dice) for _ in count())
    name = name or next(each for each in names if " ".join(each) not in directory)
    return enrol(name, directory, scene.company.mail_domain)


def missing_name(scene: Scene, table: str, like: str) -> str:
    """A name that no record has: someone else, a group of the same trade or a site in the same region."""
    if table == "user":
        person = newcomer(scene)
        return f"{person.first_name} {person.last_name}"
    world, dice = scene.world, scene.dice
    listed, original, taken = words("organisation"), world.named(table, like), world.directory(table)
    if table == "group":
        names: list[str] = listed["groups"][original["category"]]["names"]
        return dice.choice([name for name in names if name not in taken])
    # Not even a city with a warehouse, which someone could take for what was meant.
    sites = " ".join(taken.names.values())
    cities = [city for city, _ in listed["regions"][original["region"]]["cities"] if city not in sites]
    return f"{dice.choice(cities)} {original['type'].title()}"
