"""The draws that the records of many tables need."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import TypeVar

from compbench.authoring import TODAY, Dice, Draft

T = TypeVar("T")

GO_LIVE = TODAY - timedelta(5 * 365)
"""When the application came into use. Nothing was created earlier."""
HISTORY = TODAY - timedelta(425)
"""How far back the records of daily work go."""


def sometimes(dice: Dice, probability: float, value: T) -> T | None:
    return value if dice.chance(probability) else None


def days(dice: Dice, count: int, first: date = HISTORY, last: date = TODAY) -> list[date]:
    """Earliest first, which is the order of ids."""
    return sorted(dice.day(first, last) for _ in range(count))


def later(dice: Dice, day: date, least: int, most: int) -> date:
    return day + timedelta(dice.randint(least, most))


def earlier(dice: Dice, day: date, least: int, most: int) -> date:
    return day - timedelta(dice.randint(least, most))


def age(day: date) -> int:
    return (TODAY - day).days


def dollars(dice: Dice, least: int, most: int, step: int = 1) -> int:
    """A round amount, in cents."""
    return 100 * dice.randrange(least, most + 1, step)


def distinct(draw: Callable[[], T], count: int) -> list[T]:
    found: dict[T, None] = {}
    while len(found) < count:
        found[draw()] = None
    return list(found)


def existing(dice: Dice, drafts: Sequence[Draft], day: date) -> Draft | None:
    """One of the records that had been created by that day."""
    candidates = [draft for draft in drafts if draft["created"] <= day]
    return dice.choice(candidates) if candidates else None
