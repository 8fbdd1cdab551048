"""Dates on either side of a limit. None falls on a weekend."""

from datetime import date, timedelta

from compbench.authoring import TODAY, Dice


def ahead(dice: Dice, least: int, most: int) -> date:
    """So many calendar days from today, give or take a weekend. A negative count is in the past."""
    return _weekday(TODAY + timedelta(dice.randint(least, most)), -1)


def beside(limit: int, beyond: bool, dice: Dice, start: date = TODAY) -> date:
    """Just beyond so many days from the start, or just within them. A negative limit looks back."""
    step = 1 if beyond == (limit > 0) else -1
    return _weekday(start + timedelta(limit + step * dice.randint(1, 2)), step)


def _weekday(day: date, step: int) -> date:
    while day.weekday() > 4:
        day += timedelta(step)
    return day
