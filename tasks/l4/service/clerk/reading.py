"""What an analyst makes of policy and of standing instructions. It knows nothing of any case."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache

from compbench.authoring import Instruction, Publication, Rulebook, ShiftDesk, as_day, as_dollars

from ..wording import WORDS

_FIELDS = {
    "manager": ("divert", "undivert", "scrutiny", "relax"),
    "assets": ("stop", "exempt", "resume", "recall"),
    "counsel": ("hold", "release"),
    "changes": ("freeze", "thaw"),
}
"""The instructions that each officer may give."""


@dataclass(frozen=True)
class Policy:
    limit: Decimal
    crowd: int
    suspect: int
    precedent: int | None
    repairs: int | None
    batch: int | None
    notice: int
    one_each: bool
    security: str
    manager: str
    authors: dict[str, str]
    """Who may give each kind of instruction."""

    def __str__(self) -> str:
        officers = {
            name: [it for it, its in self.authors.items() if its == name] for name in self.authors.values()
        }
        return " ".join(
            [
                f"Stolen passwords go to {self.security}.",
                f"An access point needs {self.crowd} devices for a problem.",
                f"A change is blamed for {self.suspect} days.",
                f"Precedent binds for {self.precedent} days."
                if self.precedent
                else "Precedent does not bind.",
                f"No repair after {self.repairs}." if self.repairs else "Past repairs do not matter.",
                f"{self.batch} repaired devices condemn a batch." if self.batch else "No batch is condemned.",
                f"A second device of a type is {'refused' if self.one_each else 'allowed'}.",
                f"Requests need approval above ${self.limit:,}. Changes need {self.notice} days' notice.",
                *(f"{name} may say: {', '.join(its)}." for name, its in officers.items()),
            ]
        )


@lru_cache(maxsize=64)
def read_policy(articles: tuple[Publication, ...]) -> Policy:
    book = Rulebook(WORDS, articles)

    def figure(rule: str, slot: str) -> int | None:
        return int(book.slot(rule, slot)) if book.has(rule) else None

    return Policy(
        limit=as_dollars(book.today("limit", "amount")),
        crowd=int(book.today("crowd", "count")),
        suspect=int(book.today("suspect", "days")),
        precedent=figure("precedent", "days"),
        repairs=figure("repairs", "count"),
        batch=figure("batch", "count"),
        notice=int(book.today("notice", "days")),
        one_each=book.has("one_each"),
        security=book.slot("security", "group"),
        manager=book.slot("officers", "manager"),
        authors={name: book.slot("officers", office) for office, names in _FIELDS.items() for name in names},
    )


@dataclass
class Standing:
    """The instructions that hold now."""

    stops: dict[str, list[str]] = field(default_factory=dict)
    """By model, the departments that are let off."""
    recalls: dict[str, str] = field(default_factory=dict)
    """By model, the last work order that is covered."""
    diversions: dict[str, str] = field(default_factory=dict)
    held: set[str] = field(default_factory=set)
    watched: set[str] = field(default_factory=set)
    freezes: dict[tuple[str, date], date] = field(default_factory=dict)
    """By type of item and first day, the last day."""

    def heed(self, instruction: Instruction) -> None:
        match instruction.name, instruction.slots:
            case "stop", {"model": model}:
                self.stops[model] = []
            case "exempt", {"model": model, "department": department}:
                self.stops.get(model, []).append(department)
            case "resume", {"model": model}:
                self.stops.pop(model, None)
            case "recall", {"model": model, "job": job}:
                self.recalls[model] = job
            case "divert", {"group": group, "other": other}:
                self.diversions[group] = other
            case "undivert", {"group": group}:
                self.diversions.pop(group, None)
            case "hold" | "scrutiny" as name, {"department": department}:
                (self.held if name == "hold" else self.watched).add(department)
            case "release" | "relax" as name, {"department": department}:
                (self.held if name == "release" else self.watched).discard(department)
            case "freeze", {"type": type, "starts": starts, "ends": ends}:
                self.freezes[type, as_day(starts)] = as_day(ends)
            case "thaw", {"type": type, "starts": starts}:
                self.freezes.pop((type, as_day(starts)), None)

    def __str__(self) -> str:
        return " ".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        for model, exempt in self.stops.items():
            yield f"Ship no {model}" + "".join(f", except to {it}" for it in exempt) + "."
        yield from (f"The {model} is recalled up to {job}." for model, job in self.recalls.items())
        yield from (f"Calls for {group} go to {other}." for group, other in self.diversions.items())
        yield from (f"All of {it} are on legal hold." for it in sorted(self.held))
        yield from (f"Every request from {it} needs approval." for it in sorted(self.watched))
        yield from (
            f"Every {type} is frozen from {day} to {last}." for (type, day), last in self.freezes.items()
        )


def policy_at(desk: ShiftDesk) -> Policy:
    return read_policy(tuple(desk.policy.values()))


def standing_at(desk: ShiftDesk, policy: Policy) -> Standing:
    standing = Standing()
    for instruction in desk.instructions:
        if desk.colleague(instruction.message) == policy.authors[instruction.name]:
            standing.heed(instruction)
    return standing


def rules_at(desk: ShiftDesk) -> str:
    policy = policy_at(desk)
    return f"{policy} {standing_at(desk, policy)}".strip()
