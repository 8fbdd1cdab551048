"""Dates on either side of a limit. None falls on a weekend."""

from datetime import date, timedelta

from compbench.authoring import TODAY, Dice


def ahead(dice: Dice, least: int, most: int) -> date:
    """So many calendar days from today, give or take a weekend. A negative count is in the past."""
    return _weekday(TODAY + timedelta(dice.randint(least, most)), -1)


def closing(dice: Dice, least: int, most: int) -> date:
    """A day on which people let things end: mostly a month's last, and else a Friday. Allow a week."""
    days = [TODAY + timedelta(it) for it in range(least, most + 1)]
    month_ends = [it for it in days if (it + timedelta(1)).day == 1]
    return dice.choice(
        month_ends if month_ends and dice.chance(0.7) else [it for it in days if it.weekday() == 4]
    )


def beside(limit: int, beyond: bool, dice: Dice, start: date = TODAY) -> date:
    """Just beyond so many days from the start, or just within them. A negative limit looks back."""
    step = 1 if beyond == (limit > 0) else -1
    return _weekday(start + timedelta(limit + step * dice.randint(1, 2)), step)


def _weekday(day: date, step: int) -> date:
    while day.weekday() > 4:
        day += timedelta(step)
    return day
