"""The people around a role's desk, and who stands in for whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from compbench.authoring import CLERK_ID, Drafted, Pen, ago, during

Whereabouts = Literal["present", "back", "away", "uncovered"]
_WHEREABOUTS: Sequence[Whereabouts] = ("present", "back", "away", "uncovered") * 2 + ("present", "back") * 2
_CIRCULARS = 6


@dataclass(frozen=True)
class Approver:
    """Each has an absence and a delegation. One who is back, or is away uncovered, has a deputy whose time
    has run out, and one who is present has a deputy whose time is to come."""

    user: Drafted
    whereabouts: Whereabouts
    deputy: Drafted
    absence: Drafted
    delegation: Drafted

    @property
    def is_away(self) -> bool:
        return self.whereabouts in ("away", "uncovered")

    @property
    def acting(self) -> Drafted | None:
        """Whoever answers for them today."""
        return {"away": self.deputy, "uncovered": None}.get(self.whereabouts, self.user)


class Staff:
    """The base of a role's office."""

    colleagues: list[Drafted]
    """The others on the desk."""

    def __init__(self, pen: Pen) -> None:
        self.pen, self.company = pen, pen.scribe.world.company
        self.clerk = pen.scribe.existing("user", CLERK_ID)

    def people(self, department: str, count: int, leads: bool = False) -> list[Drafted]:
        """Some with no namesake, who have been here all year. With `leads`, team leads come first."""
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

    def every(self, table: str) -> list[Drafted]:
        """Of the records that the company had before the shift."""
        scribe = self.pen.scribe
        return [scribe.existing(table, id) for id in sorted(scribe.world.directory(table).names)]

    def posing_as(self, user: Drafted, word: str) -> str:
        """An outsider's address, in that colleague's name and from our mail domain with a word added."""
        return f"{user} <{user['user_id']}@{self.company.mail_domain.replace('.', f'-{word}.')}>"

    def appoint(self, user: Drafted, title: str) -> None:
        self.pen.scribe.world.put("user", {"id": user["id"], "title": title})
        user["title"] = title

    def approvers(self, departments: Sequence[str]) -> list[Approver]:
        """A dozen, each with a deputy from their own department."""
        teams = [self.people(name, 99, leads=True) for name in departments]
        pairs = [(team[at], team[-1 - at]) for at in range(3) for team in teams if len(team) > 2 * at + 1]
        shuffled = self.pen.dice.sample(_WHEREABOUTS, len(_WHEREABOUTS))
        return [approver(self.pen, *pair, its) for its, pair in zip(shuffled, pairs, strict=False)]

    def circulate(self) -> None:
        """Mail that bears on no case."""
        dice = self.pen.dice
        for age in dice.sample(range(20), _CIRCULARS):
            self.pen.mail("office_news", dice.choice(self.colleagues), during(ago(age), dice), {})


def approver(pen: Pen, user: Drafted, deputy: Drafted, whereabouts: Whereabouts) -> Approver:
    dice = pen.dice
    first, last = dice.randint(14, 18), dice.randint(5, 8)
    soon, due_back = -dice.randint(2, 9), -dice.randint(2, 8)
    away, covered = {
        "present": ((soon, soon - 4), (soon, soon - 4)),
        "back": ((first, last), (first, last)),
        "away": ((last, due_back), (last, due_back)),
        "uncovered": ((first, due_back), (first, last)),
    }[whereabouts]
    add, booked = pen.scribe.add, {"user": user, "created": ago(dice.randint(19, 40))}
    is_brief = away[0] - away[1] < 6
    reason = dice.weighted(
        {"Annual leave": 5, "Business travel": 2, "Training" if is_brief else "Parental leave": 1}
    )
    absence = add("absence", **booked, reason=reason, starts=ago(away[0]), ends=ago(away[1]))
    delegation = add("delegation", **booked, deputy=deputy, starts=ago(covered[0]), ends=ago(covered[1]))
    return Approver(user, whereabouts, deputy, absence, delegation)
