"""What a clerk looks at for any case: the person, what they hold, and the mail about them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from compbench.authoring import TODAY, Decision, Message, Record, ShiftDesk, as_day, decision
from compbench.domains.access.tables import ACTIVE, EMPLOYEES, PASSED, TIERS

from ..wording import WORDS
from .policy import Orders, Policy, orders_at

_PERSON = ("department", "location", "manager", "active", "employment_type", "start_date")
_GROUP = (
    "state",
    "application",
    "entitlement",
    "tier",
    "parent",
    "owner",
    "open_to",
    "department",
    "clearance",
)


@dataclass(frozen=True)
class Ground:
    """A reason not to go ahead, and what to do because of it."""

    decision: Decision
    why: str


def decline(reason: str, why: str) -> Ground:
    return Ground(decision("decline", reason=reason), why)


def defer(reason: str, why: str) -> Ground:
    return Ground(decision("defer", reason=reason), why)


@dataclass(frozen=True)
class Group:
    """It has the traits of all those that it is nested in."""

    chain: tuple[Record, ...]
    """Itself, and then upwards."""

    def __str__(self) -> str:
        return self.chain[0].name

    def __getitem__(self, field: str) -> str:
        return self.chain[0][field]

    def all(self, field: str) -> set[str]:
        return {it[field] for it in self.chain} - {""}

    @property
    def tier(self) -> str:
        return max(self.all("tier"), key=TIERS.index)

    def is_open_to(self, employment: str, department: str) -> bool:
        as_staff = employment == "Employee" or EMPLOYEES not in self.all("open_to")
        return as_staff and self.all("department") <= {department}


class Evidence:
    def __init__(self, desk: ShiftDesk, policy: Policy, case: Record) -> None:
        self.desk, self.policy, self.case = desk, policy, case
        self.orders: Orders = orders_at(desk)
        self._groups: dict[str, Group] = {}

    @cached_property
    def person(self) -> Record:
        person = self.desk.read(Record("user", self.case["person"]), *_PERSON)
        if person["employment_type"] != "Contractor":
            return person
        return Record("user", person.name, {**person.fields, **self.desk.read(person, "contract_end").fields})

    @cached_property
    def held(self) -> dict[str, Record]:
        """The person's active memberships, by group."""
        return self.memberships(self.person)

    @cached_property
    def mail(self) -> list[Message]:
        return self.desk.search_mail(self.case["person"].partition(" (")[0])

    def memberships(self, holder: Record) -> dict[str, Record]:
        found = self.desk.related(holder, "membership", "group", "application", "state", "expiry")
        return {it["group"]: it for it in found if it["state"] == ACTIVE}

    def group(self, name: str) -> Group:
        if name not in self._groups:
            record = self.desk.read(Record("access_group", name), *_GROUP)
            self._groups[name] = Group(
                (record, *(self.group(record["parent"]).chain if record["parent"] else ()))
            )
        return self._groups[name]

    def said(self, meaning: str, by: Collection[str], **slots: str) -> list[dict[str, str]]:
        """What those colleagues have written about the person, oldest first."""
        found = self.desk.said(WORDS, self.mail, meaning, False, person=self.case["person"], **slots)
        for message in (it for it, _ in found if self.desk.colleague(it) not in by):
            self.desk.conclude(f"{message} does not count: {message.sender} has no say in that.")
        return [its for message, its in found if self.desk.colleague(message) in by]

    def outlived(self, manager: str) -> list[str]:
        """The groups that were only a stopgap until a colleague was granted them, as has now happened."""
        over = list[str]()
        for it in self.said("stopgap", [manager]):
            theirs = self.desk.related(Record("user", it["colleague"]), "membership", "group")
            if any(each["group"] == it["group"] for each in theirs):
                self.desk.conclude(
                    f"{it['colleague']} has been granted {it['group']}, so the stopgap is over."
                )
                over.append(it["group"])
        return over

    def lacking(self, clearances: set[str]) -> list[str]:
        theirs = (
            self.desk.related(self.person, "clearance", "subject", "state", "expiry") if clearances else []
        )
        valid = {it["subject"] for it in theirs if it["state"] == PASSED and as_day(it["expiry"]) >= TODAY}
        return sorted(clearances - valid)

    def contract_cut(self) -> list[date]:
        return [as_day(it["day"]) for it in self.said("contract_cut", [self.policy.partner])][-1:]

    def contract_end(self) -> list[date]:
        """A contractor has one."""
        on_record = self.person.fields.get("contract_end")
        return self.contract_cut() or ([as_day(on_record)] if on_record else [])
