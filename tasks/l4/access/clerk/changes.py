"""All that policy calls for when someone joins, moves or leaves."""

from collections.abc import Iterator
from datetime import date, timedelta

from compbench.authoring import TODAY, Decision, Record, ShiftDesk, as_day, decision
from compbench.domains.access import actions as a
from compbench.domains.access import tables as t

from ..wording import WORDS
from .evidence import Evidence, Ground, Group, decline, defer
from .policy import Policy

_SCREENING = "Background check"


class Change(Evidence):
    def __init__(self, desk: ShiftDesk, policy: Policy, case: Record) -> None:
        moving = ("manager",) * (case["type"] == t.MOVER)
        super().__init__(
            desk, policy, desk.read(case, "type", "state", "person", "effective", "department", *moving)
        )
        self._type, self._form = case["type"], desk.read_document(case)
        self._department = self.case["department"] or self.person["department"]
        self._owned = list(self._possessions()) if self._type == t.LEAVER else []
        self._groups_held = list(self.held)  # while the person's page is open
        self._unscreened = self.lacking({_SCREENING}) if self._type == t.JOINER and policy.screening else []
        moved = [it["day"] for it in self.said("date_moved", [policy.partner])]
        self._day = as_day([self.case["effective"], *moved][-1])

    def grounds(self) -> Iterator[Ground]:
        if self.said("called_off", [self.policy.partner]):
            yield decline(a.WITHDRAWN, "The HR partner has called it off.")
        away = (self._day - TODAY).days
        if {t.JOINER: away > self.policy.lead, t.MOVER: away > 0, t.LEAVER: away >= 0}[self._type]:
            yield defer(a.EARLY, f"Its date is {self._day}, which is {away} days off.")
        if self._unscreened:
            yield defer(a.UNCLEARED, f"{self.person} has no valid {_SCREENING}.")

    def work(self) -> list[Decision]:
        parts = {t.JOINER: self._for_a_joiner, t.MOVER: self._for_a_mover, t.LEAVER: self._for_a_leaver}
        due = list(parts[self._type]())
        self.desk.conclude(f"{self.case} is due, and can be completed after {len(due)} more changes.")
        return [*due, decision("complete")]

    def corrections(self) -> list[Decision]:
        """Once it is completed."""
        if self._type == t.MOVER:
            over = self.outlived(self.case["manager"])
            return [self._revoke(name, "was a stopgap") for name in over if name in self.held]
        return list(self._for_a_leaver() if self._type == t.LEAVER else self._provisions(self._instructed()))

    def _for_a_joiner(self) -> Iterator[Decision]:
        listed = self._listed()
        if self.policy.copying and (model := WORDS.read("form.model", self._form)):
            theirs = self.memberships(Record("user", model["colleague"]))
            listed += [name for name, it in theirs.items() if not it["expiry"]]
        given = self._allowed([*listed, *self._instructed()])
        yield from (
            self._revoke(name, "is left from before") for name in self._groups_held if name not in given
        )
        yield from self._provisions(given)

    def _for_a_mover(self) -> Iterator[Decision]:
        given = self._allowed(self._listed())
        rivals = self.policy.rivals_of({it for name in given for it in self.group(name).all("entitlement")})
        asked = {it["other"]: as_day(it["day"]) for it in self.said("handover", [self.case["manager"]])}
        for name in self.outlived(self.case["manager"]):
            asked.pop(name, None)
        kept = [it["group"] for line in self._form if (it := WORDS.read("form.kept", [line]))]
        for name in (name for name in self._groups_held if name not in given):
            if name not in (*kept, *asked):
                yield self._revoke(name, "has not been confirmed for the new job")
                continue
            group = self.group(name)
            is_theirs = name in kept and group.all("department") <= {self._department}
            if rivals & group.all("entitlement"):
                yield self._revoke(name, "conflicts with the new job")
            elif group.tier == t.PRIVILEGED and self.policy.privileged_go:
                yield self._revoke(name, "is Privileged")
            elif not is_theirs and name in asked:
                yield from self._handover(name, min(asked[name], self._day + timedelta(self.policy.handover)))
            elif not is_theirs:
                yield self._revoke(name, "is reserved for another department")
        yield from self._provisions(given)

    def _for_a_leaver(self) -> Iterator[Decision]:
        yield from (decision("revoke", group=name) for name in self._groups_held)
        heir = ""
        for thing in self._owned:
            used = thing.fields.get("last_used")
            if used and (idle := (TODAY - as_day(used)).days) > self.policy.dormant:
                self.desk.conclude(f"{thing} has not been used for {idle} days.")
                yield decision("disable_service_account", service_account=thing.name)
            else:
                heir = heir or self._successor()
                yield decision(a.TRANSFERS[thing.table], **{thing.table: thing.name}, to=heir)

    def _possessions(self) -> Iterator[Record]:
        for table in a.TRANSFERS:
            fields = ("state", "last_used") if table == t.SERVICE_ACCOUNT.name else ("state",)
            yield from (
                it for it in self.desk.related(self.person, table, *fields) if it["state"] == t.ACTIVE
            )

    def _successor(self) -> str:
        manager, on_the_form = self.person["manager"], WORDS.read("form.successor", self._form) or {}
        by_mail = [it["successor"] for it in self.said("successor", [manager])][-1:]
        named = filter(
            None, (self.orders.heirs.get(self._department), *by_mail, on_the_form.get("successor"))
        )
        candidates = [self.desk.read(Record("user", name), "active") for name in named]
        heir = next((it.name for it in candidates if it["active"] == "Yes"), manager)
        self.desk.conclude(f"What {self.person} owns goes to {heir}.")
        return heir

    def _listed(self) -> list[str]:
        return [row.split(" | ")[0] for row in self._form if " | " in row][1:]

    def _instructed(self) -> list[str]:
        extra = self.orders.joiners_get.get(self._department)
        return [extra] if extra and self._type == t.JOINER else []

    def _allowed(self, names: list[str]) -> list[str]:
        allowed = [name for name in dict.fromkeys(names) if self._is_everyday(self.group(name))]
        for name in (name for name in names if name not in allowed):
            self.desk.conclude(f"A form cannot give {name} to {self.person}.")
        return allowed

    def _is_everyday(self, group: Group) -> bool:
        application = self.desk.read(Record("application", group["application"]), "licensing")
        is_plain = (
            group.tier == t.STANDARD and t.RETIRED not in group.all("state") and not group.all("clearance")
        )
        is_open = group.is_open_to(self.person["employment_type"], self._department)
        return is_plain and is_open and application["licensing"] == t.SITE_LICENCE

    def _provisions(self, names: list[str]) -> Iterator[Decision]:
        expiry = "".join(map(str, self.contract_end()))
        return (decision("provision", group=name, expiry=expiry) for name in names if name not in self.held)

    def _handover(self, name: str, day: date) -> Iterator[Decision]:
        if not (expiry := self.held[name]["expiry"]) or as_day(expiry) > day:
            self.desk.conclude(f"{name} may be kept for a handover, until {day}.")
            yield decision("set_expiry", group=name, expiry=str(day))

    def _revoke(self, name: str, why: str) -> Decision:
        self.desk.conclude(f"{name} {why}, and must go.")
        return decision("revoke", group=name)
