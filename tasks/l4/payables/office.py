"""The people around the payables desk, and who stands in for whom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from compbench.authoring import CLERK_ID, Dice, Drafted, Pen

from .policy import Rules, publish
from .suppliers import Supplier, suppliers
from .wording import ago

Whereabouts = Literal["present", "back", "away", "uncovered"]
_HOLDERS: Sequence[Whereabouts] = ("present", "back", "away", "uncovered") * 2 + ("present", "back") * 2


@dataclass(frozen=True)
class Holder:
    """A budget holder. One who is back, or is away uncovered, has a deputy whose time has run out."""

    user: Drafted
    whereabouts: Whereabouts
    deputy: Drafted
    absence: Drafted
    delegation: Drafted


class Office:
    def __init__(self, pen: Pen) -> None:
        self.pen, self.company, dice = pen, pen.scribe.world.company, pen.dice
        self.clerk = pen.scribe.existing("user", CLERK_ID)
        self.controller, self.treasurer, *self.colleagues = self._staff("Finance", 99, leads=True)[:5]
        for user, title in ((self.controller, "Financial controller"), (self.treasurer, "Treasury officer")):
            pen.scribe.world.put("user", {"id": user["id"], "title": title})
        self.buyers, self.receivers = self._staff("Procurement", 6), self._staff("Operations", 8)
        self.holders = list(self._holders(dice))
        name = self.company.name
        self.entities = [f"{name} {kind}" for kind in dice.sample(("Ltd", "Services Ltd", "Holdings Ltd"), 2)]
        self.sites = list(pen.scribe.world.directory("location").names.values())
        self.tax_rate = dice.randint(5, 10)
        self.rules = Rules.draw(dice)
        people = {"treasurer": self.treasurer, "controller": self.controller}
        self.handbook = publish(pen, self.rules, people)
        self.suppliers: Iterator[Supplier] = suppliers(pen)

    def _staff(self, department: str, count: int, leads: bool = False) -> list[Drafted]:
        """People with no namesake, who have been here all year."""
        world = self.pen.scribe.world
        names, its = world.directory("user").names, world.named("department", department)
        users = [
            user
            for user in world.store.having("user", department=its["id"], active=True)
            if names[user["id"]] == user["name"] and user["start_date"] < "2025-03" and user["id"] != CLERK_ID
        ]
        ordinary = [user for user in users if user["id"] != its["head"]]
        chosen = self.pen.dice.sample(ordinary, min(count, len(ordinary)))
        if leads:
            chosen.sort(key=lambda user: not user["title"].endswith("team lead"))
        return [self.pen.scribe.existing("user", user["id"]) for user in chosen]

    def _holders(self, dice: Dice) -> Iterator[Holder]:
        departments = ("Customer Success", "Engineering", "Marketing", "Product", "Sales")
        teams = [self._staff(name, 99, leads=True) for name in departments]
        pairs = [(team[at], team[-1 - at]) for at in range(3) for team in teams if len(team) > 2 * at + 1]
        for whereabouts, (user, deputy) in zip(dice.sample(_HOLDERS, len(_HOLDERS)), pairs, strict=False):
            first, last = dice.randint(14, 18), dice.randint(5, 8)
            soon, due_back = -dice.randint(2, 9), -dice.randint(2, 8)
            away, covered = {
                "present": ((soon, soon - 4), (soon, soon - 4)),
                "back": ((first, last), (first, last)),
                "away": ((last, due_back), (last, due_back)),
                "uncovered": ((first, due_back), (first, last)),
            }[whereabouts]
            add, booked = self.pen.scribe.add, {"user": user, "created": ago(dice.randint(19, 40))}
            brief = away[0] - away[1] < 6
            reason = dice.choice(
                ("Annual leave", "Business travel", "Training" if brief else "Parental leave")
            )
            absence = add("absence", **booked, reason=reason, starts=ago(away[0]), ends=ago(away[1]))
            delegation = add(
                "delegation", **booked, deputy=deputy, starts=ago(covered[0]), ends=ago(covered[1])
            )
            yield Holder(user, whereabouts, deputy, absence, delegation)
