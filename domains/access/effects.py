"""What the actions write. They check that what is asked makes sense, and not that policy allows it."""

from datetime import date

from compbench.authoring import TODAY, Invalid, Record, Records, where

from .tables import (
    ACTIVE,
    AWAITING,
    CLOSED,
    COMPLETED,
    DECLINED,
    DEFERRED,
    DISABLED,
    ENDED,
    GRANTED,
    JOINER,
    MOVER,
    PER_PERSON,
    TO_DO,
)


def grant(records: Records, case: Record, group: str, expiry: str) -> None:
    if _application_of(records, group) != case["application"]:
        raise Invalid({"group": f"{group} is no group of {case['application']}, which {case} asks for."})
    provision(records, case, group, expiry)
    records.update(case, state=GRANTED)
    # To resume one of these now would let it be decided by what its own refusal made possible.
    row = records.row(case)
    for link in ("person", "application"):
        for other in _having(records, case.table, state=DECLINED, **{link: row[link]}):
            records.update(other, state=CLOSED)


def provision(records: Records, case: Record, group: str, expiry: str) -> None:
    _require_to_come(expiry)
    _count_licence(records, case, application := _application_of(records, group), 1)
    given = {"person": case["person"], "group": group, "application": application}
    records.create("membership", **given, expiry=expiry, request=case)


def revoke(records: Records, case: Record, group: str) -> None:
    for membership in _memberships(records, case, group):
        records.update(membership, state=ENDED, expiry=TODAY)
    _count_licence(records, case, _application_of(records, group), -1)


def set_expiry(records: Records, case: Record, group: str, expiry: str) -> None:
    _require_to_come(expiry)
    for membership in _memberships(records, case, group):
        if membership["expiry"] and membership["expiry"] <= expiry:
            raise Invalid({"expiry": f"It ends on {membership['expiry']}, and can only be brought forward."})
        records.update(membership, expiry=expiry)


def transfer(table: str, records: Records, case: Record, to: str, **named: str) -> None:
    thing = _owned(records, case, table, named[table])
    if to == case["person"]:
        raise Invalid({"to": "Choose someone other than the leaver."})
    records.update(thing, owner=to)


def disable(records: Records, case: Record, service_account: str) -> None:
    account = _owned(records, case, "service_account", service_account)
    if account["state"] == DISABLED:
        raise Invalid({"service_account": f"{account} is disabled already."})
    records.update(account, state=DISABLED)


def complete(records: Records, case: Record) -> None:
    person = Record("user", case["person"])
    if case["type"] == MOVER:
        centre = records.read(Record("department", case["department"]), "cost_centre")["cost_centre"]
        job = {field: case[field] for field in ("title", "department", "manager")}
        records.update(person, **job, cost_centre=centre)
    else:
        records.update(person, active=case["type"] == JOINER)
    records.update(case, state=COMPLETED)


def decline(records: Records, case: Record, reason: str) -> None:
    records.update(case, state=DECLINED, reason=reason)


def defer(records: Records, case: Record, reason: str) -> None:
    records.update(case, state=DEFERRED, reason=reason)


def seek_approval(records: Records, case: Record, approver: str) -> None:
    records.update(case, state=AWAITING, sent_to=approver)
    records.create("approval", subject=case, purpose=case["group"], approver=approver)


def resume(records: Records, case: Record) -> None:
    for approval in records.find(where("approval", subject=case, state="Requested")):
        records.update(approval, state="Recalled")
    records.update(case, state=TO_DO, reason=None, sent_to=None)


def _application_of(records: Records, group: str) -> str:
    return records.read(Record("access_group", group), "application")["application"]


def _having(records: Records, table: str, *fields: str, **stored: int | str) -> list[Record]:
    """Nearly every action of a shift needs one, and it is several times quicker than a query."""
    return [records.record(table, it, fields) for it in records.world.store.having(table, **stored)]


def _held(records: Records, case: Record, **equal: str) -> list[Record]:
    person = records.row(case)["person"]
    theirs = _having(records, "membership", "expiry", *equal, person=person, state=ACTIVE)
    return [it for it in theirs if equal.items() <= it.fields.items()]


def _memberships(records: Records, case: Record, group: str) -> list[Record]:
    if not (found := _held(records, case, group=group)):
        raise Invalid({"group": f"{case['person']} has no active membership of {group}."})
    return found


def _owned(records: Records, case: Record, table: str, name: str) -> Record:
    thing = records.read(Record(table, name), "owner", "state")
    if thing["owner"] != case["person"]:
        raise Invalid({table: f"{name} is not in the name of {case['person']}."})
    return thing


def _count_licence(records: Records, case: Record, application: str, change: int) -> None:
    """Only a person's first group in an application takes a licence, and only their last frees it."""
    record = records.read(Record("application", application), "licensing", "in_use")
    if record["licensing"] == PER_PERSON and not _held(records, case, application=application):
        records.update(record, in_use=int(record["in_use"]) + change)


def _require_to_come(expiry: str) -> None:
    if expiry and date.fromisoformat(expiry) < TODAY:
        raise Invalid({"expiry": f"Must not be before today, {TODAY}."})
