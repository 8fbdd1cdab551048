"""Whether the times of some records meet the terms of a schedule."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import fmean

from compbench.grading.expectation import Schedule, Slot
from compbench.grading.verdict import Difference
from compbench.world.changes import Change
from compbench.world.values import spell

FIELDS = ("start", "end")
_MINUTE = timedelta(minutes=1)


def breaches(schedule: Schedule, changes: Sequence[Change]) -> Iterator[Difference]:
    """One with no `actual` is a record that has no times, or is gone."""

    def breach(slot: Slot, expected: str, actual: str) -> Difference:
        return Difference(subject=_subject(slot), table=schedule.table, expected=expected, actual=actual)

    changed = {change.id: change for change in changes if change.table == schedule.table}
    timed = []
    for slot in schedule.slots:
        change = changed.get(slot.id)
        times = {"start": slot.start, "end": slot.end, **(change.after if change else {})}
        if (change and change.deed == "delete") or not (times["start"] and times["end"]):
            yield breach(slot, "scheduled", "")
            continue
        start, end = (datetime.fromisoformat(times[field]) for field in FIELDS)
        timed.append((start, end, slot))
        if end - start != timedelta(minutes=slot.minutes):
            yield breach(slot, f"{slot.minutes} minutes long", f"{(end - start) // _MINUTE} minutes long")
        if start < schedule.opens or end > schedule.closes:
            window = f"between {spell(schedule.opens)} and {spell(schedule.closes)}"
            yield breach(slot, window, f"from {spell(start)} to {spell(end)}")
    for (_, end, earlier), (start, _, slot) in pairwise(sorted(timed, key=lambda times: times[:2])):
        gap = (start - end) // _MINUTE
        if gap < 0:
            yield breach(slot, f"clear of {earlier.name}", f"overlapping {earlier.name}")
        if schedule.largest_gap is not None and gap > schedule.largest_gap:
            limit = f"at most {schedule.largest_gap} minutes after {earlier.name}"
            yield breach(slot, limit, f"{gap} minutes after")
        if slot.rank < earlier.rank:
            yield breach(slot, f"before {earlier.name}", f"after {earlier.name}")


def share_right(schedule: Schedule, changes: Sequence[Change]) -> float:
    """Of the slots, those that were given new times which break no term."""
    moved = {each.id for each in changes if each.table == schedule.table and each.after.keys() & FIELDS}
    faulty = {breach.subject for breach in breaches(schedule, changes)}
    return fmean(slot.id in moved and _subject(slot) not in faulty for slot in schedule.slots)


def _subject(slot: Slot) -> str:
    return f"the schedule of {slot.name}"
