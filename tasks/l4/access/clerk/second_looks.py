"""Which finished cases call for another look: after a message, and after the clerk's own work."""

from collections.abc import Iterator

from compbench.authoring import Decision, Message, Record, ShiftDesk
from compbench.domains.access.tables import ACCESS, COMPLETED, DEFERRED, GRANTED, JOINER, LEAVER, PER_PERSON

from ..wording import WORDS
from .policy import binding

_BY_VENDOR = {
    "freeze_narrowed": DEFERRED,
    "freeze_lifted": DEFERRED,
    "barred": GRANTED,
    "vendor_ends": GRANTED,
}
_BY_PERSON = {
    "cleared": DEFERRED,
    "date_moved": DEFERRED,
    "contract_cut": GRANTED,
    "account_found": COMPLETED,
}


def reopened_by(desk: ShiftDesk, message: Message) -> Iterator[Record]:
    for it in (it for it in binding(desk) if it.message == message):
        if it.name in _BY_VENDOR:
            for application in desk.related(Record("vendor", it.slots["vendor"]), "application"):
                yield from _cases(desk, application, _BY_VENDOR[it.name])
        elif it.name == "starters":
            completed = _cases(desk, Record("department", it.slots["department"]), COMPLETED)
            yield from (case for case in completed if case["type"] == JOINER)
    for meaning, state in _BY_PERSON.items():
        if about := WORDS.read(f"{meaning}.text", message.passages):
            yield from _cases(desk, Record("user", about["person"]), state)
    if about := WORDS.read("licences_bought.text", message.passages):
        yield from _cases(desk, Record("application", about["application"]), DEFERRED)


def reopened_after(desk: ShiftDesk, case: Record, done: Decision) -> list[Record]:
    """A stopgap may be over, a licence may be free, or a case that a request waited for may have closed."""
    if done.action == "grant":
        stopgaps = desk.said(WORDS, desk.search_mail(done.arguments["group"]), "stopgap")
        return [
            it
            for _, about in stopgaps
            for it in _cases(desk, Record("user", about["person"]), GRANTED, COMPLETED)
        ]
    if done.action == "revoke":
        return _waiting_for_a_licence(desk, Record("access_group", done.arguments["group"]))
    if done.action not in ("decline", "complete"):
        return []
    case = desk.read(case, "type", "person")
    if case["type"] == ACCESS:
        return _waiting_for_a_licence(desk, case)
    return [] if case["type"] == LEAVER else _cases(desk, Record("user", case["person"]), DEFERRED)


def _waiting_for_a_licence(desk: ShiftDesk, record: Record) -> list[Record]:
    """Of the application of a group or a request."""
    application = Record("application", desk.read(record, "application")["application"])
    return (
        _cases(desk, application, DEFERRED)
        if desk.read(application, "licensing")["licensing"] == PER_PERSON
        else []
    )


def _cases(desk: ShiftDesk, under: Record, *states: str) -> list[Record]:
    return [it for it in desk.related(under, "access_request", "type", "state") if it["state"] in states]
