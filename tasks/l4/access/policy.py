"""The rules that a seed draws, and the handbook, standards and memos that tell them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

from compbench.authoring import Dice, Drafted, Pen, Publisher, ago, in_full

from .trades import TRADES, Trade

PUBLISHER = Publisher(files("compbench.knowledge_base") / "policies" / "access", "Security")
_DAYS = {
    "validity": (14, 21, 30, 40, 45, 50, 60, 75, 90),
    "privileged": (21, 25, 30, 40, 45, 50, 60, 75, 90),
    "lead": (5, 7, 10, 14, 20, 21, 25, 28, 30),
    "handover": (7, 10, 14, 21, 25, 30, 40, 45, 60),
    "dormant": (30, 45, 60, 75, 90, 100, 120, 150, 180),
}
_IN_MEMOS = ("validity", "privileged", "dormant")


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
    conflicts: Sequence[Trade]
    """Those whose rivals this company keeps apart. Every department has at least one."""

    @classmethod
    def draw(cls, dice: Dice) -> "Rules":
        paired = [it for it in TRADES if it.rivals]
        surely = {it.department: it for it in dice.sample(paired, len(paired))}.values()
        return cls(
            **{limit: dice.choice(days) for limit, days in _DAYS.items()},
            probation=dice.choice((30, 45, 60, 75, 90, 100, 120, 150, 180)) if dice.chance(0.85) else None,
            screening=dice.chance(0.8),
            copying=dice.chance(0.8),
            privileged_go=dice.chance(0.75),
            conflicts=[it for it in paired if it in surely or dice.chance(0.2)],
        )

    def beside(self, limit: str, dice: Dice) -> int:
        """A figure that the company might as well have chosen."""
        at = _DAYS[limit].index(getattr(self, limit))
        return dice.choice([*_DAYS[limit][max(0, at - 2) : at], *_DAYS[limit][at + 1 : at + 3]])


def publish(pen: Pen, rules: Rules, people: Mapping[str, Drafted]) -> Drafted:
    """Returns the handbook. Each figure that binds has rivals that do not."""
    dice, memos, standing = pen.dice, _memos_that_do_not_bind(pen, rules), rules
    for limit in dice.sample(_IN_MEMOS, dice.randint(1, 2)):
        days, since = getattr(rules, limit), dice.randint(15, 42)
        memos.append(PUBLISHER.memo(pen, limit, since + 3, days=days, day=in_full(ago(since))))
        superseded: dict[str, Any] = {limit: rules.beside(limit, dice)}
        standing = replace(standing, **superseded)
    PUBLISHER.retired(pen, "lapsed", _clauses(pen, Rules.draw(dice), people))
    clauses = _clauses(pen, standing, people)
    standards = {name: PUBLISHER.standard(pen, name, clauses) for name in ("granting", "duties", "changes")}
    return PUBLISHER.handbook(pen, {**clauses, **standards}, memos)


def _memos_that_do_not_bind(pen: Pen, rules: Rules) -> list[Drafted]:
    """One that has run out, one that is yet to begin, a draft, and one that decides nothing."""
    dice, memo = pen.dice, PUBLISHER.memo
    future, drafted = dice.sample(_IN_MEMOS, 2)
    over = {"day": in_full(ago(70)), "end": in_full(ago(51))}
    begins = dice.choice(("1 April 2026", "1 May 2026"))
    return [
        memo(pen, "privileged_for_a_time", 75, False, days=120 if rules.privileged > 40 else 90, **over),
        memo(pen, future, dice.randint(2, 14), days=rules.beside(future, dice), day=begins),
        memo(pen, drafted, dice.randint(4, 14), True, days=rules.beside(drafted, dice), day=in_full(ago(3))),
        memo(pen, "housekeeping", dice.randint(2, 120)),
    ]


def _clauses(pen: Pen, rules: Rules, people: Mapping[str, Drafted]) -> dict[str, str]:
    def say(meaning: str, **facts: object) -> str:
        return pen.voice.say(f"rule.{meaning}", **people, **facts)

    return {
        **{name: say(name, days=getattr(rules, name)) for name in _DAYS},
        **{name: say(name) for name in people},
        "probation": say("probation", days=rules.probation) if rules.probation else say("no_probation"),
        "screening": say("screening" if rules.screening else "no_screening"),
        "copying": say("copying" if rules.copying else "no_copying"),
        "moving": say("privileged_go" if rules.privileged_go else "privileged_stay"),
        "conflicts": "\n".join(
            f"| {it.rivals[0].entitlement} | {it.rivals[1].entitlement} |" for it in rules.conflicts
        ),
    }
