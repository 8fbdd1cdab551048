"""Finding the cause of a fault, by following what the caller relies on."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from compbench.authoring import TODAY, Decision, Record, ShiftDesk, as_day, decision
from compbench.domains.support import calls as c
from compbench.domains.support.decisions import CLEARED, PLANNED, WORKAROUND
from compbench.domains.support.kit import COMPUTERS, IN_USE

from ..wording import WORDS
from .docket import Docket, unqualified

_REPEATS_WITHIN = timedelta(7)


@dataclass(frozen=True)
class _Item:
    record: Record
    alerts: list[Record]
    """The critical ones."""
    changes: list[Record]
    """Those that were implemented."""
    problems: list[Record]

    @property
    def is_down(self) -> bool:
        return any(not alert["cleared"] for alert in self.alerts)


def diagnose(it: Docket) -> Decision:
    """Before any diversion."""
    desk, call = it.desk, it.call
    calls = desk.related(Record("equipment", call["item"]), "call", "caller", "category", "state", "created")
    project = _project(it)
    serving = list(_chain(desk, call["item"]))
    computer = _computer(it)
    network = list(_chain(desk, desk.read(computer, "access_point")["access_point"])) if computer else []
    precedent = _by_precedent(it, calls)
    usual = project or precedent or serving[0].record["group"]
    if it.told("password_given"):
        why = "The caller has given their password away."
        return it.conclude(why, "assign_to_group", group=it.policy.security)
    for other in calls:
        is_recent = timedelta(0) <= _day(call) - _day(other) <= _REPEATS_WITHIN
        if other["caller"] == call["caller"] and other.name < call.name and is_recent:
            return it.conclude(
                f"They have called about this before, in {other}.", "mark_as_repeat", original=other
            )
    if not computer:
        return it.conclude("They have several computers, and have not said which it is.", "ask_caller")
    return (
        _by_outage(it, [*serving, *network])
        or _by_known_error(it, serving[0])
        or _by_change(it, [*serving, *network])
        or it.conclude(
            f"Nothing on either chain explains it, so it is for {usual}.", "assign_to_group", group=usual
        )
    )


def diverted(it: Docket, found: Decision) -> Decision:
    if other := it.standing.diversions.get(group := found.arguments.get("group", "")):
        return it.conclude(f"The calls of {group} are diverted to {other}.", "assign_to_group", group=other)
    return found


def _day(call: Record) -> date:
    return date.fromisoformat(call["created"][:10])


def _chain(desk: ShiftDesk, name: str) -> Iterator[_Item]:
    """An item, and then all that it depends on."""
    while name:
        record = desk.read(Record("equipment", name), "type", "depends_on", "group")
        alerts = desk.related(record, "alert", "severity", "cleared")
        changes = desk.related(record, "maintenance", "state", "day", "group")
        yield _Item(
            record,
            [it for it in alerts if it["severity"] == c.CRITICAL],
            [it for it in changes if it["state"] == "Implemented"],
            desk.related(record, "trouble", "state", "category"),
        )
        name = record["depends_on"]


def _computer(it: Docket) -> Record | None:
    if name := [it.call["device"], *(slots["tag"] for _, slots in it.told("using"))][-1]:
        return Record("device", name)
    devices = it.desk.related(it.caller, "device", "type", "state")
    theirs = [each for each in devices if each["type"] in COMPUTERS and each["state"] == IN_USE]
    return theirs[0] if len(theirs) == 1 else None


def _by_outage(it: Docket, items: list[_Item]) -> Decision | None:
    if not (down := [item for item in items if item.is_down]):
        over = (item for item in items for alert in item.alerts if alert["cleared"] > it.call["created"])
        if item := next(over, None):
            return it.conclude(f"{item.record} was down then, and is back.", "resolve", resolution=CLEARED)
        return None
    failed = down[-1].record
    it.desk.conclude(f"{failed} is down, and nothing that it depends on is.")
    if _was_announced(it, failed):
        return it.conclude("Its owners announced that.", "resolve", resolution=PLANNED)
    for problem in (each for each in down[-1].problems if each["state"] == c.OPEN):
        return decision("link_to_problem", problem=problem)
    if failed["type"] == c.ACCESS_POINT:
        count = sum(each["state"] == IN_USE for each in it.desk.related(failed, "device", "state"))
        if count < it.policy.crowd:
            return it.conclude(
                f"It has only {count} devices in use.", "assign_to_group", group=failed["group"]
            )
    return decision("raise_problem", item=failed)


def _was_announced(it: Docket, item: Record) -> bool:
    mail = it.desk.search_mail(item.name)
    if not it.among(mail, "planned", item=item.name):
        return False
    owner = unqualified(it.desk.read(Record("group", item["group"]), "manager")["manager"])
    theirs = [message for message in mail if it.desk.colleague(message) == owner]
    latest = it.among(theirs, "planned", "put_off", item=item.name)[-1:]
    return any(meaning == "planned" and as_day(slots["day"]) >= TODAY for meaning, slots in latest)


def _by_known_error(it: Docket, service: _Item) -> Decision | None:
    for problem in service.problems:
        if (problem["state"], problem["category"]) == (c.KNOWN_ERROR, it.call["category"]):
            return it.conclude(
                f"{problem} is a known error with this symptom.", "resolve", resolution=WORKAROUND
            )
    return None


def _by_change(it: Docket, items: list[_Item]) -> Decision | None:
    for item, change in ((each, change) for each in items for change in each.changes):
        if 0 <= (days := (_day(it.call) - as_day(change["day"])).days) <= it.policy.suspect:
            why = f"{change} was made on {item.record} {days} days before the call."
            return it.conclude(why, "assign_to_group", group=change["group"])
    return None


def _project(it: Docket) -> str:
    """The group to which a work note on the service gives its calls today, if any."""
    notes = it.desk.read_notes(Record("equipment", it.call["item"]))
    for slots in filter(None, (WORDS.read("note.project", [note]) for note in notes)):
        if as_day(slots["day"]) >= TODAY:
            it.desk.conclude(f"{slots['group']} support {it.call['item']} until {slots['day']}.")
            return slots["group"]
    return ""


def _by_precedent(it: Docket, calls: list[Record]) -> str:
    alike = [each for each in calls if (each["state"], each["category"]) == (c.CLOSED, it.call["category"])]
    if it.policy.precedent and alike and (TODAY - _day(alike[-1])).days <= it.policy.precedent:
        group = it.desk.read(alike[-1], "group")["group"]
        it.desk.conclude(f"{group} closed {alike[-1]}, the last call of this kind.")
        return group
    return ""
