"""Changes that cannot be made on the day that was asked for."""

from datetime import timedelta

from compbench.authoring import TODAY, Clue, Finding, clue, in_full, twist
from compbench.domains.support.calls import SCHEDULED, WEEKDAYS

from ..implications import Frozen, NotBefore, OnRecord
from ..maintenance import WEEK, Maintenance


def _around(call: Maintenance) -> Frozen:
    """The day that was asked for, and perhaps the same day of the next week."""
    return Frozen(
        call.day - timedelta(call.dice.randint(0, 4)), call.day + timedelta(call.dice.randint(0, 9))
    )


@twist("day", kind="maintenance", source="limit")
def short_notice(call: Maintenance, applies: bool) -> Finding:
    """The day is one too soon. Near miss: it is just far enough off."""
    call.asks_for(TODAY + timedelta(call.rules.notice - applies))
    return NotBefore(call.day).shown_by(Clue(call.record, in_full(call.day)))


@twist("day", kind="maintenance", held_out=True)
def maintenance_day_moved(call: Maintenance, applies: bool) -> Finding:
    """The item's maintenance day has moved from the one asked for. Near miss: it has moved to it."""
    asked = call.item["window"]
    other = call.dice.choice([it for it in WEEKDAYS if it != asked])
    call.item["window"], before = (other, asked) if applies else (asked, other)
    call.was(call.item, "window", before, call.office.changes, call.dice.randint(3, 20))
    return OnRecord().shown_by(clue(call.item, "window"))


@twist("day", kind="maintenance")
def item_frozen(call: Maintenance, applies: bool) -> Finding:
    """The item is frozen on that day. Near miss: the freeze has been withdrawn."""
    days = _around(call)
    return days.shown_by(call.freeze(call.item, days.starts, days.ends, "Active" if applies else "Withdrawn"))


@twist("day", kind="maintenance", held_out=True)
def frozen_underneath(call: Maintenance, applies: bool) -> Finding:
    """What the item depends on is frozen. Near miss: a neighbour that depends on the same thing is."""
    days, beneath = _around(call), call.item["depends_on"]
    neighbour = call.site.item(call.dice, call.item["type"], beneath)
    return days.shown_by(call.freeze(beneath if applies else neighbour, days.starts, days.ends))


@twist("day", kind="maintenance")
def day_taken(call: Maintenance, applies: bool) -> Finding:
    """Another change has that day, and perhaps the next. Near miss: the one on that day was cancelled."""
    if call.dice.chance(0.5):
        call.booked(call.day + WEEK)
    return OnRecord().shown_by(call.booked(call.day, SCHEDULED if applies else "Cancelled"))


@twist("day closing", kind="maintenance", companions=1, held_out=True)
def two_want_one_day(call: Maintenance, applies: bool) -> Finding:
    """Two calls ask for the same day on one item, and the first booked keeps it. Near miss: a week apart."""
    call.companions.append(other := Maintenance(call.site, call.dice, like=call))
    finding = OnRecord().shown_by(clue(call.record, "item"))
    if applies:
        other.findings["two_want_one_day"] = OnRecord().shown_by(clue(other.record, "item"))
    else:
        other.day += WEEK
    return finding


@twist("day", kind="maintenance", source="mail")
def engineer_not_ready(call: Maintenance, applies: bool) -> Finding:
    """The caller writes with a later day. Near miss: they then go back to the first."""
    later = call.day + timedelta(call.dice.randint(1, 16))
    told = call.follow_up("not_before", day=in_full(later))
    if not applies:
        call.follow_up("not_before", told, day=in_full(call.day))
    return NotBefore(later).shown_by(told)
