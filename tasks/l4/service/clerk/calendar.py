"""Finding the day for a change."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from compbench.authoring import TODAY, Decision, Record, as_day
from compbench.domains.support.calls import SCHEDULED, WEEKDAYS

from .docket import Docket


@dataclass(frozen=True)
class _Obstacle:
    starts: date
    ends: date
    name: str


def book(it: Docket) -> Decision:
    window = it.desk.read(Record("equipment", it.call["item"]), "window")["window"]
    obstacles = list(_obstacles(it))
    asked = as_day([it.asked("day") or {}, *(slots for _, slots in it.told("not_before"))][-1]["day"])
    day = max(asked, TODAY + timedelta(it.policy.notice))
    day += timedelta((WEEKDAYS.index(window) - day.weekday()) % 7)
    while why := _in_the_way(obstacles, day):
        it.desk.conclude(why)
        day += timedelta(7)
    why = f"{day} is the first free {window} from {asked} on that gives enough notice."
    return it.conclude(why, "book_change", day=day)


def why_displaced(it: Docket) -> str:
    """Why the change that was booked can no longer have its day, if it cannot."""
    (booking,) = it.desk.related(it.call, "maintenance", "day")
    return _in_the_way(list(_obstacles(it, booking.name)), as_day(booking["day"]))


def _in_the_way(obstacles: list[_Obstacle], day: date) -> str:
    return next((f"{day} is ruled out by {it.name}." for it in obstacles if it.starts <= day <= it.ends), "")


def _obstacles(it: Docket, booking: str = "") -> Iterator[_Obstacle]:
    """The freezes and the changes on the item, and on all that it depends on, and what it must follow.

    If it has a `booking`, only those changes on its own item count that were booked before that."""
    for _, slots in it.told("follows", case=it.call.name):
        for first in it.desk.related(Record("call", slots["other"]), "maintenance", "day"):
            yield _Obstacle(date.min, as_day(first["day"]), f"having to follow {first}")
    name = it.call["item"]
    while name:
        item = it.desk.read(Record("equipment", name), "type", "depends_on")
        for change in it.desk.related(item, "maintenance", "state", "day"):
            gives_way = booking and name == it.call["item"] and change.name >= booking
            if change["state"] == SCHEDULED and not gives_way:
                yield _Obstacle(as_day(change["day"]), as_day(change["day"]), change.name)
        for freeze in it.desk.related(item, "freeze", "state", "starts", "ends"):
            if freeze["state"] == "Active":
                yield _Obstacle(as_day(freeze["starts"]), as_day(freeze["ends"]), freeze.name)
        for (type, starts), ends in it.standing.freezes.items():
            if type == item["type"].lower():
                yield _Obstacle(starts, ends, f"the freeze on every {type}")
        name = item["depends_on"]
