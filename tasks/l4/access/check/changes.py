"""The right decisions on a joiner, a mover or a leaver."""

from collections.abc import Iterator, Sequence

from compbench.authoring import TODAY, Decision, Drafted, Finding, Ledger, Stored, decision, implied
from compbench.domains.access.actions import EARLY, TRANSFERS
from compbench.domains.access.tables import ACTIVE, COMPLETED, DEFERRED, JOINER, LEAVER, MOVER, TO_DO

from .. import claims as c
from ..change import Change
from .stating import for_each, outlived


def check_change(file: Change, case: Stored, findings: Sequence[Finding], ledger: Ledger) -> list[Decision]:
    day = [file.day, *(it.day for it in implied(findings, c.Rescheduled))][-1]
    furthest = {JOINER: file.rules.lead, MOVER: 0, LEAVER: -1}[file.type]
    deferrals = [it.reason for it in implied(findings, c.Defer)] + [EARLY] * ((day - TODAY).days > furthest)
    if case["state"] == DEFERRED:
        return [] if deferrals else [decision("resume")]
    is_open = case["state"] == TO_DO
    if not is_open and case["state"] != COMPLETED:
        return []
    grounds = for_each("decline", (it.reason for it in implied(findings, c.Decline))) + for_each(
        "defer", deferrals
    )
    if is_open and grounds:
        return grounds
    held = ledger.rows("membership", "group", "expiry", person=case["person"], state=ACTIVE)
    parts = (
        _closing(file, held, findings, ledger)
        if file.type == LEAVER
        else _setting(file, held, findings, outlived(file, ledger), is_open)
    )
    return list(parts) or [decision("complete")] * is_open


def _setting(
    file: Change, held: list[Stored], findings: Sequence[Finding], over: list[Drafted], is_open: bool
) -> Iterator[Decision]:
    expiries = {it["group"]: it["expiry"] for it in held}
    listed = [*file.gets, *(it.group for it in implied(findings, c.Added))]
    for group in (*listed * is_open, *(it.group for it in implied(findings, c.Extra))):
        if group["id"] not in expiries:
            yield decision("provision", group=group, expiry=file.person.user["contract_end"])
    yield from (decision("revoke", group=group) for group in over if group["id"] in expiries)
    if is_open:
        yield from (decision("revoke", group=group) for group in file.loses if group["id"] in expiries)
        for group, day in file.keeps:
            if not over and expiries.get(group["id"], day.isoformat()) != day.isoformat():
                yield decision("set_expiry", group=group, expiry=day)


def _closing(
    file: Change, held: list[Stored], findings: Sequence[Finding], ledger: Ledger
) -> Iterator[Decision]:
    yield from (decision("revoke", group=ledger.row("access_group", it["group"])["name"]) for it in held)
    found, heirs = (
        implied(findings, c.Found),
        [*(it.user for it in implied(findings, c.Heir)[-1:]), *file.heirs],
    )
    heir = next(it for it in heirs if ledger.row("user", it["id"])["active"])
    for thing in (*file.owns, *(it.account for it in found if not it.is_dormant)):
        if ledger.row(table := thing.table.name, thing["id"])["owner"] == file.person.user["id"]:
            yield decision(TRANSFERS[table], **{table: thing}, to=heir)
    for account in (*file.dormant, *(it.account for it in found if it.is_dormant)):
        if ledger.row("service_account", account["id"])["state"] == ACTIVE:
            yield decision("disable_service_account", service_account=account)
