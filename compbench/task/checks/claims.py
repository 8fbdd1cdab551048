"""What a second solver yields. The direct desk does what it claims, which gives requirements."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

T = TypeVar("T")


class Claim:
    """One thing that right work leaves behind, such as `Claim("update", row, state="Closed")`."""

    def __init__(self, verb: str, subject: object, /, **values: object) -> None:
        self.verb, self.subject, self.values = verb, subject, values


@dataclass(frozen=True)
class Either:
    """Each option is right, and no other is."""

    options: Sequence[Sequence[Claim]]


@dataclass(frozen=True)
class Timetable:
    """A trial schedule, which the grader must pass if it is valid and fail if it is not."""

    times: Mapping[str, tuple[datetime, datetime]]
    """The start and end of each record, by its name."""
    valid: bool


class Unclear(Exception):
    """The words do not settle what to do with these records."""


def only(candidates: Iterable[T], what: str) -> T:
    """The one candidate, where the words take it for granted that there is exactly one."""
    found = list(candidates)
    if len(found) != 1:
        raise Unclear(f"{len(found)} candidates for {what}")
    return found[0]
