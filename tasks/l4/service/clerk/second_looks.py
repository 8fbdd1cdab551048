"""Finding the finished calls that news, or the analyst's own work, has touched. Nothing names them."""

from collections.abc import Iterator

from compbench.authoring import Decision, Message, Record, ShiftDesk, as_day
from compbench.domains.support import calls as c
from compbench.domains.support.kit import SHIPMENT

from ..wording import WORDS

_LISTED_UNDER = {
    "fixed": ("trouble", "problem", c.LINKED),
    "fix_failed": ("trouble", "problem", c.RESOLVED),
    "delivered": ("locker", "locker", c.ON_HOLD),
    "standing.exempt": ("product", "model", c.ON_HOLD),
    "standing.resume": ("product", "model", c.ON_HOLD),
    "standing.divert": ("group", "group", c.ASSIGNED),
}
"""By the meaning of a message: a table, the slot that names its record, and the state of the calls to see."""


def reopened_by(desk: ShiftDesk, message: Message) -> Iterator[Record]:
    for meaning, (table, slot, state) in _LISTED_UNDER.items():
        if about := WORDS.read(f"{meaning}.text", message.passages):
            yield from _calls(desk, Record(table, about[slot]), state)
    if recall := WORDS.read("standing.recall.text", message.passages):
        jobs = desk.related(Record("product", recall["model"]), "job", "type", "booked_by")
        yield from _calls_of(
            desk, [it for it in jobs if (it["type"], it["booked_by"]) == (SHIPMENT, desk.clerk)]
        )
    if freeze := WORDS.read("standing.freeze.text", message.passages):
        starts, ends = as_day(freeze["starts"]), as_day(freeze["ends"])
        changes = desk.related(Record("user", desk.clerk), "maintenance", "day")
        yield from _calls_of(desk, [it for it in changes if starts <= as_day(it["day"]) <= ends])


def reopened_after(desk: ShiftDesk, case: Record, done: Decision) -> list[Record]:
    """What is collected may be what a call waits for, and a change may displace one above or after it."""
    if done.action == "collect":
        return _calls(desk, Record("locker", desk.read(case, "locker")["locker"]), c.ON_HOLD)
    if done.action == "book_change":
        above = desk.related(Record("equipment", desk.read(case, "item")["item"]), "equipment")
        told = desk.said(WORDS, desk.search_mail(case.name), "follows", True, other=case.name)
        after = (desk.read(Record("call", slots["case"]), "state") for _, slots in told)
        displaced = [call for item in above for call in _calls(desk, item, c.SCHEDULED)]
        return [*displaced, *(call for call in after if call["state"] == c.SCHEDULED)]
    return []


def _calls(desk: ShiftDesk, under: Record, state: str) -> list[Record]:
    return [call for call in desk.related(under, "call", "state") if call["state"] == state]


def _calls_of(desk: ShiftDesk, records: list[Record]) -> list[Record]:
    return [Record("call", desk.read(record, "call")["call"]) for record in records]
