"""Finding the day for a change."""

from datetime import date, timedelta

from compbench.authoring import TODAY, Decision, Record, as_day
from compbench.domains.support.calls import SCHEDULED, WEEKDAYS

from .docket import Docket


def book(it: Docket) -> Decision:
    item = it.desk.read(Record("equipment", it.call["item"]), "window")
    changes = it.desk.related(item, "maintenance", "state", "day")
    taken, freezes = {as_day(each["day"]) for each in changes if each["state"] == SCHEDULED}, _freezes(it)
    asked = as_day([it.asked("day") or {}, *(slots for _, slots in it.told("not_before"))][-1]["day"])
    day = max(asked, TODAY + timedelta(it.policy.notice))
    day += timedelta((WEEKDAYS.index(item["window"]) - day.weekday()) % 7)
    while day in taken or any(starts <= day <= ends for starts, ends in freezes):
        it.desk.conclude(f"{day} is {'taken' if day in taken else 'frozen'}.")
        day += timedelta(7)
    why = f"{day} is the first free {item['window']} from {asked} on that gives enough notice."
    return it.conclude(why, "book_change", day=day)


def is_frozen_out(it: Docket) -> bool:
    (booking,) = it.desk.related(it.call, "maintenance", "day")
    return any(starts <= as_day(booking["day"]) <= ends for starts, ends in _freezes(it))


def _freezes(it: Docket) -> list[tuple[date, date]]:
    """On the item, and on all that it depends on."""
    found, name = list[tuple[date, date]](), it.call["item"]
    while name:
        item = it.desk.read(Record("equipment", name), "type", "depends_on")
        listed = it.desk.related(item, "freeze", "state", "starts", "ends")
        found += [
            (as_day(each["starts"]), as_day(each["ends"])) for each in listed if each["state"] == "Active"
        ]
        announced = it.standing.freezes.items()
        found += [(starts, ends) for (type, starts), ends in announced if type == item["type"].lower()]
        name = item["depends_on"]
    return found
