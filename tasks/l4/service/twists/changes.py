"""Changes that cannot be made on the day that was asked for."""

from datetime import timedelta

from compbench.authoring import TODAY, Clue, Drafted, Finding, clue, in_full, twist
from compbench.domains.support.calls import SCHEDULED, WEEKDAYS

from ..implications import Follows, Frozen, NotBefore, OnRecord
from ..maintenance import WEEK, Maintenance
from ..wording import story

_DAY = timedelta(1)
_ALONE = "day frozen taken closing"
"""A companion would have to be moved by all these too."""


def _freeze(call: Maintenance, item: Drafted, applies: bool, state: str = "Active") -> Finding:
    """Of the day that it would get, and perhaps of the same day in the next week."""
    days = Frozen(call.free - _DAY * call.dice.randint(0, 4), call.free + _DAY * call.dice.randint(0, 9))
    if applies:
        call.cannot_be_before(days.ends + _DAY)
    return days.shown_by(call.freeze(item, days.starts, days.ends, state))


@twist("day", kind="maintenance", source="limit")
def short_notice(call: Maintenance, applies: bool) -> Finding:
    """The day is one too soon. Near miss: it is just far enough off."""
    earliest = TODAY + timedelta(call.rules.notice)
    call.asks_for(earliest - _DAY * applies)
    call.cannot_be_before(earliest)
    return OnRecord().shown_by(Clue(call.record, in_full(call.day)))


@twist("day", kind="maintenance", held_out=True)
def maintenance_day_moved(call: Maintenance, applies: bool) -> Finding:
    """The item's maintenance day has moved from the one asked for. Near miss: it has moved to it."""
    asked = call.item["window"]
    other = call.dice.choice([it for it in WEEKDAYS if it != asked])
    call.item["window"], before = (other, asked) if applies else (asked, other)
    call.was(call.item, "window", before, call.office.changes, call.dice.randint(3, 20))
    call.cannot_be_before(call.day)
    return OnRecord().shown_by(clue(call.item, "window"))


@twist("day", kind="maintenance", source="mail")
def engineer_not_ready(call: Maintenance, applies: bool) -> Finding:
    """The caller writes with a later day. Near miss: they then go back to the first."""
    later = call.day + timedelta(call.dice.randint(1, 16))
    why, why_not = story(call.pen, "delay")
    told = call.follow_up("not_before", day=in_full(later), why=why)
    if not applies:
        call.follow_up("not_before", told, day=in_full(call.day), why=why_not)
    call.cannot_be_before(later if applies else call.day)
    return NotBefore(later).shown_by(told)


@twist("frozen", kind="maintenance")
def item_frozen(call: Maintenance, applies: bool) -> Finding:
    """The item is frozen on that day. Near miss: the freeze has been withdrawn."""
    return _freeze(call, call.item, applies, "Active" if applies else "Withdrawn")


@twist("frozen", kind="maintenance", held_out=True)
def frozen_underneath(call: Maintenance, applies: bool) -> Finding:
    """What the item depends on is frozen. Near miss: a neighbour that depends on the same thing is."""
    neighbour = call.site.item(call.dice, call.item["type"], beneath := call.item["depends_on"])
    return _freeze(call, beneath if applies else neighbour, applies)


@twist("taken", kind="maintenance")
def day_taken(call: Maintenance, applies: bool) -> Finding:
    """The item, or what it depends on, has a change on that day. Near miss: that was cancelled."""
    other = call.booked(call.free, SCHEDULED if applies else "Cancelled", call.dice.choice(call.chain))
    call.free += WEEK * applies
    return OnRecord().shown_by(other)


@twist(_ALONE, kind="maintenance", companions=1, held_out=True)
def two_want_one_day(call: Maintenance, applies: bool) -> Finding:
    """Two calls ask for the same day on one item, and the first booked keeps it. Near miss: a week apart."""
    other = Maintenance(call.site, call.dice, call.item, call.day + WEEK * (not applies))
    call.companions.append(other)
    if applies:
        other.findings["two_want_one_day"] = OnRecord().shown_by(clue(other.record, "item"))
    return OnRecord().shown_by(clue(call.record, "item"))


@twist(_ALONE, kind="maintenance", companions=1)
def work_underneath_comes_first(call: Maintenance, applies: bool) -> Finding:
    """Another call wants that day for what the item depends on, and displaces it. Near miss: a week on."""
    day = call.day + WEEK * (not applies)
    call.companions.append(Maintenance(call.site, call.dice, call.item["depends_on"], day))
    return OnRecord().shown_by(clue(call.item, "depends_on"))


@twist(_ALONE, kind="maintenance", source="mail", companions=1)
def must_follow_other_work(call: Maintenance, applies: bool) -> Finding:
    """It must come after another call's change, which asks for a later day. Near miss: for an earlier one."""
    call.asks_for(TODAY + timedelta(call.dice.randint(28, 45)))
    day = call.day + timedelta(call.dice.randint(1, 13) * (1 if applies else -1))
    call.companions.append(other := Maintenance(call.site, call.dice, day=day))
    call.given.append(Follows(other.record))
    return OnRecord().shown_by(call.follow_up("follows", other=other.record, theirs=other.item))
