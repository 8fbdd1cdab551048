"""Among someone's pending expense lines, keep one of each set of duplicates and delete the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from compbench.authoring import Company, Condition, Desk, Dice, Op, Record, Scene, Variant, Workflow, where
from compbench.domains.office import COST_CENTRE

from ... import gaps
from .. import SIZES
from ..record_picks import Pick, duplicates

KEEPS = {
    "linked": Pick("the one whose {} is filled in", "change", last=True),
    "oldest": Pick("the one with the earliest {}", "date", last=False),
    "dearest": Pick("the one with the highest {}", "amount", last=True),
    "any": Pick("any one", "summary", last=True),
}


@dataclass(frozen=True)
class Rules:
    keep: Pick
    cost_centre: str


def draw_rules(dice: Dice, company: Company, keep: str | None = None) -> Rules:
    pick = KEEPS[keep or dice.choice(list(KEEPS))]
    return Rules(pick.labelled(company.tables["expense"]), dice.code(COST_CENTRE))


@dataclass(frozen=True)
class Brief:
    claimant: str
    rules: Rules


def stage(scene: Scene, size: int, sets: int) -> Brief:
    """Within a set, the link, the date and the amount each single out a line, and do so independently."""
    dice, claimant = scene.dice, scene.pick(where("user", active=True))
    for line in scene.find(where("expense", user=claimant, state="Pending")):
        scene.update(line, state="Approved")
    everyday = where("expense", Condition("category", Op.IS_NOT, "Project"))
    lines = scene.sample(everyday, size, "summary", "category", "amount", "date")
    for line in lines:
        scene.update(line, user=claimant, department=claimant["department"], state="Pending", approver=None)
    for _ in range(sets):
        alike = [lines.pop() for _ in range(dice.randint(2, 3))]
        first, linked = alike[0], dice.choice(alike)
        copied = {"summary": first["summary"], "category": first["category"]}
        spent = min(date.fromisoformat(line["date"]) for line in alike)
        days, markups = dice.sample(range(12), len(alike)), dice.sample(range(0, 900, 5), len(alike))
        for line, earlier, markup in zip(alike, days, markups, strict=True):
            change = scene.sample(where("change"), 1, "number")[0] if line is linked else None
            amount = first.number("amount") + Decimal(markup) / 100
            scene.update(line, **copied, date=spent - timedelta(earlier), amount=amount, change=change)
    return Brief(claimant.name, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    def keep(alike: Sequence[Record], kept: Record) -> None:
        desk.conclude(f"{' and '.join(map(str, alike))} are duplicates. By the rule, {kept} is kept.")
        desk.update(kept, cost_centre=brief.rules.cost_centre)
        for line in alike:
            if line != kept:
                desk.delete(line)

    rule = brief.rules.keep
    lines = desk.find(where("expense", user=brief.claimant, state="Pending"), "summary", rule.field)
    for alike in duplicates(lines, "summary"):
        desk.any_of(rule.candidates(alike), partial(keep, alike))


VARIANTS = {
    f"{keep}-{size}": Variant("reasoning", {"size": count, "sets": sets}, {"keep": keep})
    for keep in KEEPS
    for size, count, sets in zip(SIZES, (5, 10, 16), (1, 2, 3), strict=True)
}
WORKFLOW = Workflow("duplicate-expenses", VARIANTS, stage, perform, gaps=(gaps.COST_CENTRE,))
