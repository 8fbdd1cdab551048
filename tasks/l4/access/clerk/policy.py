"""What a clerk makes of the handbook and of the standing instructions."""

from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from compbench.authoring import Instruction, Publication, Rulebook, ShiftDesk, as_day
from compbench.domains.access.tables import TIERS

from ..wording import WORDS


@dataclass(frozen=True)
class Policy:
    """Limits are in days."""

    officer: str
    partner: str
    asset_manager: str
    validity: int
    privileged: int
    probation: int
    lead: int
    handover: int
    dormant: int
    screening: bool
    copying: bool
    privileged_go: bool
    conflicts: tuple[tuple[str, ...], ...]

    def giver_of(self, instruction: str) -> str:
        """The one person who may give it."""
        if instruction in ("starters", "heir"):
            return self.partner
        return self.asset_manager if instruction in ("vendor_ends", "cap", "cap_moved") else self.officer

    def rivals_of(self, entitlements: set[str]) -> set[str]:
        return {b for pair in self.conflicts for a, b in (pair, pair[::-1]) if a in entitlements}

    def __str__(self) -> str:
        return " ".join(
            [
                f"The security officer is {self.officer}, and the HR partner {self.partner}.",
                f"The software asset manager is {self.asset_manager}.",
                f"Approvals last {self.validity} days, and Privileged groups {self.privileged}.",
                f"Groups above Standard need {self.probation} days of service.",
                f"Joiners are set up {self.lead} days ahead,",
                f"{'after' if self.screening else 'with or without'} a background check.",
                f"A colleague's access is {'' if self.copying else 'never '}copied.",
                f"Movers {'lose' if self.privileged_go else 'keep'} Privileged groups.",
                f"A handover lasts {self.handover} days. Service accounts are dormant after {self.dormant}.",
                f"Conflicts: {'; '.join(map(' with '.join, self.conflicts))}.",
            ]
        )


def policy_at(desk: ShiftDesk) -> Policy:
    return _read_policy(tuple(desk.policy.values()))


@lru_cache(maxsize=64)
def _read_policy(articles: tuple[Publication, ...]) -> Policy:
    book = Rulebook(WORDS, articles)
    limits = ("validity", "privileged", "lead", "handover", "dormant")
    _, *rows = (passage for it in articles if not it.retired for passage in it.passages if " | " in passage)
    return Policy(
        officer=book.slot("officer", "officer"),
        partner=book.slot("partner", "partner"),
        asset_manager=book.slot("asset_manager", "asset_manager"),
        **{name: int(book.today(name, "days")) for name in limits},
        probation=int(book.slot("probation", "days")) if book.has("probation") else 0,
        screening=book.has("screening"),
        copying=book.has("copying"),
        privileged_go=book.has("privileged_go"),
        conflicts=tuple(tuple(row.split(" | ")) for row in rows),
    )


@dataclass
class Orders:
    """The standing instructions that are in force, each by the class of cases that it is about."""

    frozen: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By vendor, the tiers."""
    barred: dict[str, str] = field(default_factory=dict)
    """By vendor, the mail that barred them."""
    vendor_ends: dict[str, date] = field(default_factory=dict)
    officer_too: dict[str, str] = field(default_factory=dict)
    """By site, the kind of staff whom it is narrowed to, if any."""
    category_ends: dict[str, date] = field(default_factory=dict)
    joiners_get: dict[str, str] = field(default_factory=dict)
    heirs: dict[str, str] = field(default_factory=dict)

    def take(self, instruction: Instruction) -> None:
        it = instruction.slots
        match instruction.name:
            case "freeze" | "freeze_narrowed":
                self.frozen[it["vendor"]] = TIERS if instruction.name == "freeze" else TIERS[1:]
            case "freeze_lifted":
                self.frozen.pop(it["vendor"], None)
            case "barred":
                self.barred[it["vendor"]] = instruction.message.name
            case "vendor_ends":
                self.vendor_ends[it["vendor"]] = as_day(it["day"])
            case "site" | "site_narrowed":
                self.officer_too[it["site"]] = "" if instruction.name == "site" else "Contractor"
            case "site_lifted":
                self.officer_too.pop(it["site"], None)
            case "cap" | "cap_moved":
                self.category_ends[it["category"]] = as_day(it["day"])
            case "starters":
                self.joiners_get[it["department"]] = it["other"]
            case "heir":
                self.heirs[it["department"]] = it["successor"]

    def __str__(self) -> str:
        return " ".join(
            [
                *(f"{vendor} is frozen for {', '.join(tiers)}." for vendor, tiers in self.frozen.items()),
                *(f"{vendor} is barred, by {mail}." for vendor, mail in self.barred.items()),
                *(f"Access to {vendor} ends by {day}." for vendor, day in self.vendor_ends.items()),
                *(
                    f"The officer approves each {it or 'person'} at {site}."
                    for site, it in self.officer_too.items()
                ),
                *(f"Access to {category} ends by {day}." for category, day in self.category_ends.items()),
                *(f"Joiners in {department} get {group}." for department, group in self.joiners_get.items()),
                *(f"{heir} succeeds leavers in {department}." for department, heir in self.heirs.items()),
            ]
        )


def binding(desk: ShiftDesk) -> tuple[Instruction, ...]:
    policy = policy_at(desk)
    return tuple(it for it in desk.instructions if desk.colleague(it.message) == policy.giver_of(it.name))


def orders_at(desk: ShiftDesk) -> Orders:
    orders = Orders()
    for instruction in binding(desk):
        orders.take(instruction)
    return orders


def rules(desk: ShiftDesk) -> str:
    return f"{policy_at(desk)} {orders_at(desk)}".strip()
