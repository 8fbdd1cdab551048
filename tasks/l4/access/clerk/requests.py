"""Every check that policy makes of a request for access."""

from collections.abc import Iterator
from datetime import date, timedelta

from compbench.authoring import TODAY, Decision, Record, ShiftDesk, as_day, decision
from compbench.domains.access import actions as a
from compbench.domains.access import tables as t

from ..wording import WORDS
from .approvals import Approvals
from .evidence import Evidence, Ground, Group, decline, defer
from .policy import Policy


class Request(Evidence):
    """It is read page by page: the case, the group, the application, the person and the mail."""

    def __init__(self, desk: ShiftDesk, policy: Policy, case: Record) -> None:
        super().__init__(desk, policy, desk.read(case, "person", "group", "application", "until"))
        self._approvals, self.wanted = Approvals(self), self.group(self.case["group"])
        application = Record("application", self.case["application"])
        self.application = desk.read(application, "category", "vendor", "owner", "licensing")
        self._notes, self._free = desk.read_notes(application), self._free_licences()
        self._others = desk.related(self.person, "access_request", "type", "state", "effective")
        self._is_licensed = any(it["application"] == application.name for it in self.held.values())
        manager, asked_for, holders = [self.person["manager"]], self.case["group"], self._holders()
        self._approvers = [name for it in holders for name in self._approvals.answers_for(it, holders)]
        self._is_withdrawn = bool(self.said("withdrawn", [*manager, self.person.name], group=asked_for))
        self._is_outlived = asked_for in self.outlived(*manager)
        self._given_up = [it["other"] for it in self.said("exchange", manager, group=asked_for)]
        for condition in self.said("lesser", self._approvers, group=asked_for):
            desk.conclude(f"The approver allows only {condition['other']}.")
            self.wanted = self.group(condition["other"])

    def grounds(self) -> Iterator[Ground]:
        yield from self._of_the_person()
        yield from self._of_the_group(self.wanted)
        yield from self._of_what_is_held(self.wanted)
        yield from self._of_the_application()
        yield from self._approvals.grounds(self._holders())

    def work(self) -> list[Decision]:
        day, why = min(self._last_days(), default=("", "nothing sets a last day"))
        self.desk.conclude(f"{self.case} passes every check, and {why}{day and ': '}{day}.")
        exchanged = [decision("revoke", group=name) for name in self._given_up if name in self.held]
        return [*exchanged, decision("grant", group=str(self.wanted), expiry=str(day))]

    def _holders(self) -> list[str]:
        """Of the posts whose approval is needed."""
        holders = [self.person["manager"]]
        if self.wanted.tier != t.STANDARD:
            holders.append(self.wanted["owner"] or self.application["owner"])
        if self.orders.officer_too.get(self.person["location"]) in ("", self.person["employment_type"]):
            holders.append(self.policy.officer)
        return list(dict.fromkeys(holders))

    def _free_licences(self) -> int | None:
        """Those that no earlier request has a claim on, if they are counted."""
        if self.application["licensing"] != t.PER_PERSON:
            return None
        counts = self.desk.read(self.application, "licences", "in_use")
        earlier = [
            it for it in self.desk.related(counts, "access_request", "state") if it.name < self.case.name
        ]
        claims = sum(it["state"] in (t.TO_DO, t.AWAITING, t.DEFERRED) for it in earlier)
        return int(counts["licences"]) - int(counts["in_use"]) - claims

    def _leaving(self) -> list[date]:
        leavers = (it for it in self._others if it["type"] == t.LEAVER)
        return [as_day(it["effective"]) for it in leavers if it["state"] not in (t.DECLINED, t.CLOSED)]

    def _of_the_person(self) -> Iterator[Ground]:
        person, still_open = self.person, [it for it in self._others if it["state"] in (t.TO_DO, t.DEFERRED)]
        is_joining = any(it["type"] == t.JOINER for it in still_open)
        if self._is_withdrawn:
            yield decline(a.WITHDRAWN, "The request has been withdrawn.")
        if self._is_outlived:
            yield decline(a.WITHDRAWN, "It was only wanted as a stopgap.")
        if (person["active"] == "No" and not is_joining) or any(day < TODAY for day in self._leaving()):
            yield decline(a.LEFT, f"{person} no longer works here.")
        for change in (it for it in still_open if it["type"] in (t.JOINER, t.MOVER)):
            yield defer(a.OTHER_CASE, f"The {change['type'].lower()} case {change} is still open.")
        served = (TODAY - as_day(person["start_date"])).days
        if self.wanted.tier != t.STANDARD and self.policy.probation and served < self.policy.probation:
            yield defer(a.EARLY, f"{person} has served only {served} days.")

    def _of_the_group(self, group: Group) -> Iterator[Ground]:
        if t.RETIRED in group.all("state"):
            yield decline(a.UNAVAILABLE, f"{group} is retired.")
        if not group.is_open_to(self.person["employment_type"], self.person["department"]):
            yield decline(a.INELIGIBLE, f"{group} is not open to {self.person}.")
        for clearance in self.lacking(group.all("clearance")):
            yield defer(a.UNCLEARED, f"{self.person} has no valid {clearance}.")

    def _of_what_is_held(self, group: Group) -> Iterator[Ground]:
        """Groups are nested only within an application, so few need to be opened unless there are rivals."""
        rivals = self.policy.rivals_of(group.all("entitlement"))
        for name, membership in self.held.items():
            if rivals or membership["application"] == self.application.name:
                held = self.group(name)
                if any(it.name == str(group) for it in held.chain):
                    yield decline(a.HELD, f"{self.person} is in {group} already, as a member of {name}.")
                is_excused = self._approvals.has_exception or name in self._given_up
                if (clash := rivals & held.all("entitlement")) and not is_excused:
                    yield decline(a.CONFLICT, f"{name} gives {min(clash)}, which conflicts with {group}.")

    def _of_the_application(self) -> Iterator[Ground]:
        application, vendor = self.application, self.application["vendor"]
        if vendor in self.orders.barred:
            yield decline(a.UNAVAILABLE, f"{vendor} is barred.")
        if self.wanted.tier in self.orders.frozen.get(vendor, ()):
            yield defer(a.FROZEN, f"The security officer has frozen the applications of {vendor}.")
        told = [it for note in self._notes for it in ("closed", "opened") if WORDS.says(f"note.{it}", note)]
        if told[-1:] == ["closed"]:
            yield defer(a.FROZEN, f"A work note has closed {application} to new access.")
        if self._free is not None and self._free < 1 and not self._is_licensed:
            yield defer(a.NO_LICENCE, f"Every licence of {application} is in use or spoken for.")

    def _last_days(self) -> Iterator[tuple[date, str]]:
        if self.case["until"]:
            yield as_day(self.case["until"]), "it is needed until"
        yield from ((day, "the contract ends") for day in self.contract_end())
        yield from ((day, "the person leaves") for day in self._leaving())
        for condition in self.said("only_until", self._approvers, group=self.case["group"]):
            yield as_day(condition["day"]), "the approver has set a last day"
        for field, ends in (("vendor", self.orders.vendor_ends), ("category", self.orders.category_ends)):
            if self.application[field] in ends:
                yield ends[self.application[field]], f"a standing instruction caps its {field}"
        if self.wanted.tier == t.PRIVILEGED:
            yield TODAY + timedelta(self.policy.privileged), "Privileged groups have a limit"


def corrections(it: Evidence) -> list[Decision]:
    """To a request that has been granted."""
    if not (granted := it.memberships(it.case)):
        return []
    application = Record("application", it.desk.read(it.case, "application")["application"])
    vendor = it.desk.read(application, "vendor")["vendor"]
    if vendor in it.orders.barred:
        it.desk.conclude(f"{vendor} is barred, so what {it.case} gave must go.")
        return [decision("revoke", group=name) for name in granted]
    if over := [name for name in it.outlived(it.person["manager"]) if name in granted]:
        return [decision("revoke", group=name) for name in over]
    day = min([*it.contract_cut(), it.orders.vendor_ends.get(vendor, date.max)])
    too_long = [name for name, each in granted.items() if str(day) < (each["expiry"] or str(date.max))]
    it.desk.conclude(f"What {it.case} gave " + (f"must end by {day}." if too_long else "can stay as it is."))
    return [decision("set_expiry", group=name, expiry=str(day)) for name in too_long]
