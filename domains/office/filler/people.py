"""What people are called."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import count

from compbench.domains.office.filler.wording import words
from compbench.world.dice import Dice
from compbench.world.world import World

Name = tuple[str, str]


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
