"""The rules that a seed draws, and the handbook, standards and memos that tell them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from importlib.resources import files

from compbench.authoring import Dice, Drafted, Pen, Publisher, ago, dollars, in_full

PUBLISHER = Publisher(files("compbench.knowledge_base") / "policies" / "payables", "Finance")


@dataclass(frozen=True)
class Rules:
    """Amounts are cents."""

    limit: int
    """An invoice for more needs approval."""
    tolerances: tuple[int, int]
    """The percentage by which a price may exceed the order's: before the change, and since."""
    changed: int
    """How many working days ago the tolerance changed."""
    rounding: int
    without_order: int
    oldest: int | None
    """The days after which an invoice needs a review."""
    deduct_carriage: bool
    take_discounts: bool
    separate_duties: bool

    @classmethod
    def draw(cls, dice: Dice) -> "Rules":
        low = dice.randint(1, 7)
        before, since = dice.sample((low, low + dice.randint(2, 4)), 2)
        return cls(
            limit=100 * dice.randrange(5_000, 20_001, 500),
            tolerances=(before, since),
            changed=dice.randint(22, 28),
            rounding=100 * dice.choice((1, 2, 3, 4, 5, 8, 10, 15)),
            without_order=100 * dice.randrange(200, 1_001, 50),
            oldest=dice.choice((None, 60, 75, 90, 120, 150, 180)),
            deduct_carriage=dice.chance(0.6),
            take_discounts=dice.chance(0.8),
            separate_duties=dice.chance(0.8),
        )

    def tolerance(self, ordered: date) -> int:
        return self.tolerances[ordered >= ago(self.changed)]


def publish(pen: Pen, rules: Rules, people: Mapping[str, Drafted]) -> Drafted:
    """Returns the handbook. Each figure that binds has rivals that do not."""
    dice, memos, standing = pen.dice, _memos(pen, rules), rules
    if dice.chance(0.6):
        since = in_full(ago(dice.randint(15, 42)))
        memos.append(PUBLISHER.memo(pen, "limit", 45, amount=dollars(rules.limit), day=since))
        standing = replace(rules, limit=rules.limit + dice.choice((-175_000, 175_000)))
    PUBLISHER.retired(pen, "lapsed", _clauses(pen, Rules.draw(dice), people))
    clauses = _clauses(pen, standing, people)
    standards = {name: PUBLISHER.standard(pen, name, clauses) for name in ("matching", "controls")}
    return PUBLISHER.handbook(pen, standards, memos)


def _memos(pen: Pen, rules: Rules) -> list[Drafted]:
    """One in force, one that has run out, one that is yet to begin, a draft, and one that decides nothing."""
    dice, memo = pen.dice, PUBLISHER.memo
    past, future = (dollars(100 * dice.randrange(5_250, 22_000, 500)) for _ in range(2))
    changed, percent = in_full(ago(rules.changed)), rules.tolerances[1]
    return [
        memo(pen, "tolerance", rules.changed + dice.randint(3, 8), percent=percent, day=changed),
        memo(pen, "limit_for_a_time", 75, amount=past, day=in_full(ago(70)), end=in_full(ago(51))),
        memo(pen, "limit", dice.randint(2, 20), amount=future, day=in_full(ago(-dice.randint(5, 30)))),
        memo(pen, "tolerance", dice.randint(4, 15), True, percent=dice.randint(1, 12), day=in_full(ago(40))),
        memo(pen, "housekeeping", dice.randint(2, 120)),
    ]


def _clauses(pen: Pen, rules: Rules, people: Mapping[str, Drafted]) -> dict[str, str]:
    def say(meaning: str, **facts: object) -> str:
        return pen.voice.say(f"rule.{meaning}", **people, **facts)

    return {
        "limit": say("limit", amount=dollars(rules.limit)),
        "tolerance": say("tolerance", percent=rules.tolerances[0]),
        "rounding": say("rounding", amount=dollars(rules.rounding)),
        "without_order": say("without_order", amount=dollars(rules.without_order)),
        "age": say("oldest", days=rules.oldest) if rules.oldest else say("any_age"),
        "carriage": say("deduct_carriage" if rules.deduct_carriage else "hold_carriage"),
        "discounts": say("take_discounts" if rules.take_discounts else "leave_discounts"),
        "duties": say("separate_duties" if rules.separate_duties else "shared_duties"),
        "bank": say("treasurer"),
        "reviews": say("controller"),
    }
