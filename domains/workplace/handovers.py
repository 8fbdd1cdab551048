"""How a case passes between colleagues. Its record has `assigned_to`, and its file has an `office`."""

from collections.abc import Callable
from typing import Any

from compbench.authoring import Event, Happening


def _arrives(pen: Happening, file: Any) -> None:
    colleague = file.record["assigned_to"]
    pen.scribe.change(file.record, colleague, assigned_to=file.office.clerk)
    pen.news(file, "handed_over", colleague)


def _taken(pen: Happening, file: Any) -> None:
    colleague = pen.dice.choice(file.office.colleagues)
    pen.scribe.change(file.record, colleague, assigned_to=colleague)
    pen.news(file, "taken_over", colleague)


def taken_by_a_colleague(fits: Callable[[Any], bool]) -> Event:
    return Event("taken_by_a_colleague", _taken, fits)


ARRIVAL = Event("arrival", _arrives)
"""Until then, a late case is assigned to a colleague."""
