"""The days before and after a shift, as its papers give them."""

from datetime import date, datetime, time, timedelta
from functools import lru_cache

from compbench.grading.answers import read_date
from compbench.world.clock import MONTHS, TODAY
from compbench.world.dice import Dice

_HOLIDAYS = ((12, 25), (1, 1))


def ago(working_days: int) -> date:
    """Today is a Monday. A negative count is in the future."""
    weeks, days = divmod(-working_days, 5)
    day = TODAY + timedelta(7 * weeks + days)
    return day - timedelta(1) if (day.month, day.day) in _HOLIDAYS else day


def during(day: date, dice: Dice) -> datetime:
    """A time in its working hours, and before the shift began."""
    return datetime.combine(day, time(8 if day == TODAY else dice.randint(8, 17), dice.randrange(60)))


def in_full(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


@lru_cache(maxsize=4096)
def as_day(text: str) -> date:
    """Of a field, or of a date that a paper spells so that it can be read in one way only."""
    (found,) = read_date(text)
    return found
