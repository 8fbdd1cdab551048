"""The role's phrasebook, and how its papers spell dates."""

from datetime import date, datetime, time, timedelta
from importlib.resources import files

from compbench.authoring import TODAY, Dice, Phrasebook
from compbench.world.clock import MONTHS

FOLDER = files(__package__) / "words"
WORDS = Phrasebook(*(FOLDER / f"{name}.toml" for name in ("goals", "mail", "papers", "policy")))


def ago(working_days: int) -> date:
    """Today is a Monday. A negative count is in the future."""
    weeks, day = divmod(-working_days, 5)
    return TODAY + timedelta(7 * weeks + day)


def during(day: date, dice: Dice) -> datetime:
    """A time in its working hours, and before the shift began."""
    return datetime.combine(day, time(8 if day == TODAY else dice.randint(8, 17), dice.randrange(60)))


def in_full(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
