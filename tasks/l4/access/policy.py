"""The rules that a seed draws, and the handbook, standards and memos that tell them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import NamedTuple

from compbench.authoring import Dice, Drafted, Pen, Publisher, ago, in_full

from .names import catalogue

PUBLISHER = Publisher(files("compbench.knowledge_base") / "policies" / "access", "Security")
_CONFLICTS = 6


class Duty(NamedTuple):
    """A kind of group."""

    members: str
    entitlement: str
    allows: str


class Rivals(NamedTuple):
    category: str
    one: Duty
    other: Duty


@dataclass(frozen=True)
class Rules:
    """Limits are in calendar days."""

    validity: int
    """Of an approval."""
    privileged: int
    probation: int | None
    lead: int
    """How far ahead joiners are set up."""
    handover: int
    dormant: int
    screening: bool
    copying: bool
    privileged_go: bool
    """In a move."""
    conflicts: Sequence[Rivals]
    tolerated: Sequence[Rivals]
    """Pairs that this company does not list. They never meet in one person."""

    def category_of(self, duty: Duty) -> str:
        """Of the applications that have it."""
        return next(it.category for it in (*self.conflicts, *self.tolerated) if duty in it)

    @classmethod
    def draw(cls, dice: Dice) -> "Rules":
        pairs = [Rivals(category, Duty(*one), Duty(*other)) for category, one, other in catalogue()["rivals"]]
        dice.shuffle(pairs)
        return cls(
            validity=dice.randint(18, 60),
            privileged=dice.randint(21, 90),
            probation=dice.randrange(30, 151, 5) if dice.chance(0.85) else None,
            lead=dice.randint(7, 35),
            handover=dice.randint(10, 45),
            dormant=dice.randrange(45, 181, 5),
            screening=dice.chance(0.8),
            copying=dice.chance(0.8),
            privileged_go=dice.chance(0.75),
            conflicts=pairs[:_CONFLICTS],
            tolerated=pairs[_CONFLICTS:],
        )


def publish(pen: Pen, rules: Rules, people: Mapping[str, Drafted]) -> Drafted:
    """Returns the handbook. Each figure that binds has rivals that do not."""
    dice, memos, standing = pen.dice, _memos_that_do_not_bind(pen), rules
    for limit in dice.sample(("validity", "privileged", "dormant"), dice.randint(1, 2)):
        days, since = getattr(rules, limit), dice.randint(15, 42)
        memos.append(PUBLISHER.memo(pen, limit, since + 3, days=days, day=in_full(ago(since))))
        standing = replace(standing, **{limit: days + dice.choice((-10, 10, 15))})
    PUBLISHER.retired(pen, "lapsed", _clauses(pen, Rules.draw(dice), people))
    clauses = _clauses(pen, standing, people)
    standards = {name: PUBLISHER.standard(pen, name, clauses) for name in ("granting", "duties", "changes")}
    return PUBLISHER.handbook(pen, {**clauses, **standards}, memos)


def _memos_that_do_not_bind(pen: Pen) -> list[Drafted]:
    """One that has run out, one that is yet to begin, a draft, and one that decides nothing."""
    dice, memo, other = pen.dice, PUBLISHER.memo, Rules.draw(pen.dice)
    future, drafted = dice.sample(("validity", "privileged", "dormant"), 2)
    over = {"day": in_full(ago(70)), "end": in_full(ago(51))}
    return [
        memo(pen, "privileged_for_a_time", 75, False, days=dice.randint(95, 120), **over),
        memo(
            pen,
            future,
            dice.randint(2, 14),
            days=getattr(other, future),
            day=in_full(ago(-dice.randint(5, 30))),
        ),
        memo(pen, drafted, dice.randint(4, 14), True, days=getattr(other, drafted), day=in_full(ago(3))),
        memo(pen, "housekeeping", dice.randint(2, 120)),
    ]


def _clauses(pen: Pen, rules: Rules, people: Mapping[str, Drafted]) -> dict[str, str]:
    def say(meaning: str, **facts: object) -> str:
        return pen.voice.say(f"rule.{meaning}", **people, **facts)

    limits = ("validity", "privileged", "lead", "handover", "dormant")
    return {
        **{name: say(name, days=getattr(rules, name)) for name in limits},
        **{name: say(name) for name in people},
        "probation": say("probation", days=rules.probation) if rules.probation else say("no_probation"),
        "screening": say("screening" if rules.screening else "no_screening"),
        "copying": say("copying" if rules.copying else "no_copying"),
        "moving": say("privileged_go" if rules.privileged_go else "privileged_stay"),
        "conflicts": "\n".join(
            f"| {it.one.entitlement} | {it.other.entitlement} |" for it in rules.conflicts
        ),
    }
