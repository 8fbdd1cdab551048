"""The right decisions on a request for access."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from compbench.authoring import TODAY, Decision, Drafted, Finding, Ledger, Stored, decision, implied
from compbench.domains.access.actions import (
    FROZEN,
    LEFT,
    NO_LICENCE,
    OTHER_CASE,
    REFUSED,
    UNAVAILABLE,
    WITHDRAWN,
)
from compbench.domains.access.tables import (
    ACTIVE,
    AWAITING,
    CLOSED,
    DECLINED,
    DEFERRED,
    GRANTED,
    PRIVILEGED,
    SENSITIVE,
    STANDARD,
    TO_DO,
)

from .. import claims as c
from ..request import Request
from .stating import for_each, outlived


def check_request(file: Request, case: Stored, findings: Sequence[Finding], ledger: Ledger) -> list[Decision]:
    if case["state"] == GRANTED:
        return _corrections(file, case, findings, ledger)
    if case["state"] not in (TO_DO, DEFERRED):
        return []
    it = _Standing(file, case, findings, ledger)
    if case["state"] == DEFERRED:
        return [] if any(it.deferrals()) else [decision("resume")]
    questions = [decision("seek_approval", approver=name) for name in it.approvers()]
    grounds = [*for_each("decline", it.declines()), *for_each("defer", it.deferrals()), *questions]
    given_up = [
        decision("revoke", group=old.group) for old in implied(findings, c.Exchange) if it.is_in(old.group)
    ]
    return (
        grounds or given_up or [decision("grant", group=it.group, expiry=min(it.last_days(), default=None))]
    )


def _corrections(file: Request, case: Stored, findings: Sequence[Finding], ledger: Ledger) -> list[Decision]:
    must_go = implied(findings, c.Barred) or outlived(file, ledger)
    days = [it.day.isoformat() for it in implied(findings, c.Shortened)]
    for granted in ledger.rows("membership", request=case, state=ACTIVE) if must_go or days else ():
        group = ledger.row("access_group", granted["group"])["name"]
        if must_go:
            return [decision("revoke", group=group)]
        if not granted["expiry"] or min(days) < granted["expiry"]:
            return [decision("set_expiry", group=group, expiry=min(days))]
    return []


class _Standing:
    """Of a request that is still open."""

    def __init__(self, file: Request, case: Stored, findings: Sequence[Finding], ledger: Ledger) -> None:
        self._file, self._case, self._findings, self._ledger = file, case, findings, ledger
        self._person = ledger.row("user", case["person"])
        self._application = ledger.row("application", case["application"])
        self._held = ledger.rows("membership", "group", "application", person=case["person"], state=ACTIVE)
        self._answers = implied(findings, c.Answer)
        self._deputies = {it.holder: it.deputy for it in implied(findings, c.Covered)}
        self.group, self._tier = file.group, SENSITIVE if implied(findings, c.Reclassified) else file.tier
        if implied(findings, c.Least) or any(it.least_only for it in self._answers):
            self.group, self._tier = file.least, STANDARD
        self._waits = any(self._state(it.case) in (TO_DO, DEFERRED) for it in implied(findings, c.WaitsFor))
        leaving = implied(findings, c.Leaving)
        self._leaves = [it.last_day for it in leaving if self._state(it.case) not in (DECLINED, CLOSED)]

    def is_in(self, group: Drafted) -> bool:
        return any(it["group"] == group["id"] for it in self._held)

    def declines(self) -> Iterator[str]:
        yield from (it.reason for it in implied(self._findings, c.Decline))
        yield from (it.reason for it in implied(self._findings, c.DeclineWhileIn) if self.is_in(it.group))
        yield from (UNAVAILABLE for _ in implied(self._findings, c.Barred))
        yield from (WITHDRAWN for _ in outlived(self._file, self._ledger))
        yield from (REFUSED for it in {each.holder: each for each in self._answers}.values() if it.refused)
        if not (self._person["active"] or self._waits) or any(day < TODAY for day in self._leaves):
            yield LEFT

    def deferrals(self) -> Iterator[str]:
        yield from (it.reason for it in implied(self._findings, c.Defer))
        yield from (FROZEN for it in implied(self._findings, c.Frozen)[-1:] if self._tier in it.tiers)
        if self._waits:
            yield OTHER_CASE
        application = self._application
        if application["licences"] and all(it["application"] != application["id"] for it in self._held):
            others = self._ledger.rows("access_request", "state", application=application)
            ahead = sum(
                it["id"] < self._case["id"] and it["state"] in (TO_DO, AWAITING, DEFERRED) for it in others
            )
            if application["in_use"] + ahead >= application["licences"]:
                yield NO_LICENCE

    def approvers(self) -> list[str]:
        file, officer = self._file, self._file.office.officer
        answered = {it.holder for it in self._answers}
        covered = {holder for holder, deputy in self._deputies.items() if deputy in answered}
        signed = {it["id"] for it in file.signed} | answered | covered
        holders = [self._person["manager"]]
        if self._tier != STANDARD:
            holders.append(
                self._ledger.row("access_group", file.group["id"])["owner"] or self._application["owner"]
            )
        for order in implied(self._findings, c.OfficerToo)[-1:]:
            holders += [officer["id"]] * (file.person.is_contractor or not order.contractors_only)
        missing = [self._acting_for(it) for it in holders if it not in signed]
        return [name for name in missing if name != str(officer) or officer["id"] not in signed]

    def last_days(self) -> Iterator[date]:
        findings = self._findings
        yield from (
            date.fromisoformat(it) for it in (self._case["until"], self._person["contract_end"]) if it
        )
        yield from (it.day for it in implied(findings, c.Cap))
        yield from (it.day for it in implied(findings, c.CategoryCap)[-1:])
        yield from (it.until for it in self._answers if it.until)
        yield from self._leaves
        if self._tier == PRIVILEGED:
            limits = [self._file.rules.privileged, *(it.days for it in implied(findings, c.PrivilegedFor))]
            yield TODAY + timedelta(limits[-1])

    def _acting_for(self, holder: int) -> str:
        away, asked = self._file.away, self._ledger.row("user", self._deputies.get(holder, holder))
        acting = away.acting if away and away.user["id"] == holder else asked
        is_fit = acting and asked["active"] and acting["id"] != self._person["id"]
        return str((acting if acting and is_fit else self._file.office.officer)["name"])

    def _state(self, case: Drafted) -> str:
        return str(self._ledger.row("access_request", case["id"])["state"])
