"""Schedules that keep a task's terms, and schedules that break one. They share no code with the grader."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from compbench.audit.instance_under_test import Case
from compbench.grading.expectation import Schedule, Slot
from compbench.grading.verdict import Verdict
from compbench.world.records import Record

Timetable = dict[str, tuple[datetime, datetime]]

_MINUTE = timedelta(minutes=1)


def valid(terms: Schedule) -> Iterator[tuple[str, Timetable]]:
    turned = sorted(terms.slots, key=lambda slot: -slot.rank)[::-1]  # equal ranks change places
    slack = _slack(terms)
    gap = slack // max(1, len(turned) - 1)
    yield "in another order", _lay_out(turned, terms.opens)
    yield "as late as may be", _lay_out(turned, terms.opens + slack * _MINUTE)
    widest = gap if terms.largest_gap is None else min(gap, terms.largest_gap)
    yield "with the widest gaps", _lay_out(turned, terms.opens, widest)


def invalid(terms: Schedule) -> Iterator[tuple[str, Timetable]]:
    slots = sorted(terms.slots, key=lambda slot: slot.rank)
    packed = _lay_out(slots, terms.opens)
    for name, (start, end) in packed.items():
        yield f"with {name} a minute short", packed | {name: (start, end - _MINUTE)}
    yield "that starts a minute early", _lay_out(slots, terms.opens - _MINUTE)
    yield "that ends a minute late", _lay_out(slots, terms.opens + (_slack(terms) + 1) * _MINUTE)
    if len(slots) > 1:
        yield "that overlaps by a minute", _lay_out(slots, terms.opens, -1)
        if terms.largest_gap is not None:
            yield "with gaps a minute too long", _lay_out(slots, terms.opens, terms.largest_gap + 1)
    if slots[0].rank != slots[-1].rank:
        yield "against the ranks", _lay_out(slots[::-1], terms.opens)


def verdict_with(case: Case, terms: Schedule, timetable: Timetable) -> Verdict:
    with case.afterwards() as desk:
        for name, (start, end) in timetable.items():
            desk.update(Record(terms.table, name), start=start, end=end)
        return case.verdict_at(desk)


def _slack(terms: Schedule) -> int:
    return (terms.closes - terms.opens) // _MINUTE - sum(slot.minutes for slot in terms.slots)


def _lay_out(slots: Sequence[Slot], start: datetime, gap: int = 0) -> Timetable:
    timetable = {}
    for slot in slots:
        timetable[slot.name] = (start, start + slot.minutes * _MINUTE)
        start += (slot.minutes + gap) * _MINUTE
    return timetable
