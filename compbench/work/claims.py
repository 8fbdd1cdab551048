"""What a check says of the right outcome. Claims are compared, and shown, as lines of text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeVar

from compbench.world.values import spell

T = TypeVar("T")

Verb = Literal["create", "update", "delete", "note", "order", "filter", "sort", "answer", "blocked"]


class Claim:
    """One thing that right work leaves behind, such as `Claim("update", row, state="Closed")`."""

    def __init__(self, verb: Verb, subject: object, /, **values: object) -> None:
        self.verb, self.subject, self.values = verb, subject, values


@dataclass(frozen=True)
class Either:
    """Each option is right, and no other is."""

    options: Sequence[Sequence[Claim]]


@dataclass(frozen=True)
class Timetable:
    """A trial schedule, which the grader must pass if it is valid and fail if it is not."""

    times: Mapping[str, tuple[datetime, datetime]]
    """The start and end of each change, by its number."""
    valid: bool


class Unclear(Exception):
    """The words do not settle what to do with these records."""


def only(candidates: Iterable[T], what: str) -> T:
    """The one candidate, where the words take it for granted that there is exactly one."""
    found = list(candidates)
    if len(found) != 1:
        raise Unclear(f"{len(found)} candidates for {what}")
    return found[0]


def line(verb: str, subject: object, values: Mapping[str, object]) -> str:
    said = ", ".join(f"{name}={spell(values[name])}" for name in sorted(values))
    return f"{verb} {subject}: {said}" if said else f"{verb} {subject}"


def alternatives(options: Iterable[Iterable[str]]) -> list[str]:
    """The lines that all options share, and then one line for what they do not."""
    distinct = {frozenset(option) for option in options}
    if not distinct:
        raise Unclear("a choice has no option")
    shared = frozenset.intersection(*distinct)
    rest = " OR ".join(sorted(" + ".join(sorted(option - shared)) or "nothing" for option in distinct))
    return [*sorted(shared), *([rest] if len(distinct) > 1 else [])]
