"""What a second solver yields, and the desk that does what it claims, which gives requirements."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from compbench.grading.expectation import Filter, Obstacle, Sorting
from compbench.task.checks.ledger import Stored
from compbench.task.direct_desk import DirectDesk
from compbench.task.obstacles import Obstructed
from compbench.world.records import Record, Records
from compbench.world.roles import SYSTEM
from compbench.world.world import World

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
    if len(found := list(candidates)) != 1:
        raise Unclear(f"{len(found)} candidates for {what}")
    return found[0]


class ClaimsDesk(DirectDesk):
    """It has the system's rights, so that a claim can state an action's effect in place of the action."""

    def __init__(self, original: World) -> None:
        super().__init__(original)
        self.session.world = self.world.acting_as(SYSTEM)
        self._made: dict[str, Record] = {}

    def do(self, claims: Sequence[Claim | Either]) -> None:
        # Work that is blocked leaves nothing behind, so a solver need not stop at an obstacle.
        if blocked := [str(c.subject) for c in claims if isinstance(c, Claim) and c.verb == "blocked"]:
            obstacle = Obstacle(names=(" and ".join(blocked),), rivals=(), context=(), pages=())
            return self.refuse(Obstructed(obstacle), untold=False)
        # A solver may yield in any order, so new records come first and deletions last.
        turns = {"create": 0, "delete": 2}
        for claim in sorted(claims, key=lambda it: turns.get(getattr(it, "verb", ""), 1)):
            if isinstance(claim, Claim):
                self._do(claim.verb, self._resolved(claim.subject), claim.values)
            elif claim.options:
                self.any_of(claim.options, self.do)
            else:
                raise Unclear("a choice has no option")
        return None

    def _do(self, verb: str, subject: Any, claimed: Mapping[str, object]) -> None:
        values = {name: self._resolved(value) for name, value in claimed.items()}
        match verb:
            case "create":
                self._made[f"the new {subject}"] = self.create(subject, **values)
            case "update":
                self.update(subject, **values)
            case "delete":
                self.delete(subject)
            case "note":
                self.annotate(subject, values["text"])
            case "answer":
                self.answer(subject)
            case "filter":
                self.asked.append(Filter(table=subject, filter="", rows=values["rows"]))
            case "sort":
                self.asked.append(Sorting(table=subject, order=values["by"]))
            case _:
                action = self.actions[verb]
                for group in action.groups:  # given as text: "Colour: Blue; Stylus: Yes"
                    names = {field.label: field.name for field in group.possible(self.world.company)}
                    pairs = (part.split(": ", 1) for part in values.pop(group.name, "").split("; ") if part)
                    values |= {names[label]: text for label, text in pairs}
                self.act(Record(action.table, str(subject)), verb, **values)

    def _resolved(self, value: object) -> Any:
        if isinstance(value, Stored):
            return Records(self.world).record(value.table, value)
        return self._made.get(value, value) if isinstance(value, str) else value
