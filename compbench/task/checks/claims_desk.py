"""The desk that does what a second solver claims."""

from collections.abc import Mapping, Sequence
from typing import Any

from compbench.grading.expectation import Filter, Obstacle, Sorting
from compbench.task.checks.claims import Claim, Either, Unclear
from compbench.task.checks.ledger import Stored
from compbench.task.direct_desk import DirectDesk
from compbench.task.obstacles import Obstructed
from compbench.world.records import Record, Records
from compbench.world.roles import SYSTEM
from compbench.world.world import World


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
        for claim in sorted(
            claims, key=lambda it: {"create": 0, "delete": 2}.get(getattr(it, "verb", ""), 1)
        ):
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
