"""The rules that a seed draws, and the handbook, standards and memos that tell them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files

from compbench.authoring import Dice, Drafted, Pen, Publisher, ago, dollars, in_full

PUBLISHER = Publisher(files("compbench.knowledge_base") / "policies" / "service", "IT")
_LIMITS = (40_000, 50_000, 60_000, 65_000, 70_000, 75_000, 90_000, 100_000)
_NOTICES, _SUSPICIONS = (3, 5, 7, 10, 14), (2, 3, 5, 7, 10, 14)
LOWEST_LIMIT = min(_LIMITS)


@dataclass(frozen=True)
class Rules:
    """One that is None does not exist."""

    limit: int
    """A request for more cents needs approval."""
    crowd: int
    """The devices that make an access point worth a problem."""
    suspect: int
    """The days for which a change is blamed."""
    precedent: int | None
    """The days for which a closed call binds."""
    repairs: int | None
    """The repairs after which a device is given up."""
    batch: int | None
    """The repaired devices that condemn a batch."""
    notice: int
    one_each: bool

    @classmethod
    def draw(cls, dice: Dice) -> "Rules":
        def perhaps(figure: int) -> int | None:
            return figure if dice.chance(0.88) else None

        return cls(
            limit=dice.choice(_LIMITS),
            crowd=dice.randint(3, 9),
            suspect=dice.choice(_SUSPICIONS),
            precedent=perhaps(dice.choice((30, 45, 60, 90, 120, 180))),
            repairs=perhaps(dice.randint(2, 6)),
            batch=perhaps(dice.randint(3, 8)),
            notice=dice.choice(_NOTICES),
            one_each=dice.chance(0.8),
        )


def publish(pen: Pen, rules: Rules, named: Mapping[str, Drafted]) -> Drafted:
    """Returns the handbook. Each figure that binds has rivals that do not."""
    dice, memos, printed = pen.dice, _memos_that_do_not_bind(pen, rules), rules

    def in_force(topic: str, **facts: object) -> None:
        memos.append(PUBLISHER.memo(pen, topic, 45, False, day=in_full(ago(dice.randint(15, 42))), **facts))

    if dice.chance(0.5):
        in_force("limit", amount=dollars(rules.limit))
        printed = replace(
            printed, limit=dice.choice([it for it in _LIMITS if abs(it - rules.limit) >= 15_000])
        )
    if dice.chance(0.5):
        in_force("notice", days=rules.notice)
        printed = replace(printed, notice=dice.choice([it for it in _NOTICES if it != rules.notice]))
    if dice.chance(0.5):
        in_force("suspect", days=rules.suspect)
        printed = replace(printed, suspect=dice.choice([it for it in _SUSPICIONS if it != rules.suspect]))
    PUBLISHER.retired(pen, "lapsed", _clauses(pen, Rules.draw(dice), named))
    clauses = _clauses(pen, printed, named)
    standards = {name: PUBLISHER.standard(pen, name, clauses) for name in ("faults", "equipment", "changes")}
    return PUBLISHER.handbook(pen, {**standards, "officers": clauses["officers"]}, memos)


def _memos_that_do_not_bind(pen: Pen, rules: Rules) -> list[Drafted]:
    """One that has run out, one that is yet to begin, a draft, and one that decides nothing."""
    dice, memo, crowd = pen.dice, PUBLISHER.memo, rules.crowd + pen.dice.choice((-1, 2, 3))
    past = {"amount": dollars(rules.limit + 25_000), "day": in_full(ago(70)), "end": in_full(ago(51))}
    topic, soon = dice.choice(("notice", "suspect")), in_full(ago(-dice.randint(5, 30)))
    days = dice.choice(
        [it for it in _NOTICES if it != (rules.notice if topic == "notice" else rules.suspect)]
    )
    return [
        memo(pen, "limit_for_a_time", 75, False, **past),
        memo(pen, topic, dice.randint(2, 20), days=days, day=soon),
        memo(pen, "crowd", dice.randint(4, 15), True, count=crowd, day=in_full(ago(3))),
        memo(pen, "housekeeping", dice.randint(2, 120)),
    ]


def _clauses(pen: Pen, rules: Rules, named: Mapping[str, Drafted]) -> dict[str, str]:
    def say(meaning: str, **facts: object) -> str:
        return pen.voice.say(f"rule.{meaning}", **named, **facts)

    return {
        "officers": say("officers"),
        "security": say("security"),
        "crowd": say("crowd", count=rules.crowd),
        "suspect": say("suspect", days=rules.suspect),
        "precedent": say("precedent", days=rules.precedent) if rules.precedent else say("no_precedent"),
        "repairs": say("repairs", count=rules.repairs) if rules.repairs else say("any_repairs"),
        "batch": say("batch", count=rules.batch) if rules.batch else say("no_batch"),
        "one_each": say("one_each" if rules.one_each else "several_each"),
        "limit": say("limit", amount=dollars(rules.limit)),
        "notice": say("notice", days=rules.notice),
    }
