"""Choose the proposed projects with the best return within a budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from compbench.authoring import Company, Desk, Dice, Query, Scene, Selection, Variant, Workflow, where
from compbench.domains.office import COST_CENTRE

from ... import gaps
from .. import SIZES, Worded
from .knapsack import SHAPES, Project, best, mixed


@dataclass(frozen=True)
class Wish(Worded):
    total: bool = False
    selection: bool = False


_NUMBERS = "Answer with the chosen projects' record numbers in full, separated by commas"
_BOTH = f"{_NUMBERS}, then a semicolon, and then their total expected return in dollars."
WISHES = {
    "total": Wish("Answer with the total expected return of the chosen projects, in dollars.", total=True),
    "selection": Wish(f"{_NUMBERS}.", selection=True),
    "both": Wish(_BOTH, total=True, selection=True),
    "prune": Wish("Delete the pending proposals that are not chosen."),
}


@dataclass(frozen=True)
class Rules:
    register: str
    """The cost centre that the round's proposals are booked under."""
    budget: int
    code: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.code(COST_CENTRE), dice.randrange(80_000, 240_000, 1000), dice.code("FND-@@###"))


@dataclass(frozen=True)
class Brief:
    wish: Wish
    rules: Rules


def stage(scene: Scene, shape: str, size: int, wish: Wish) -> Brief:
    """The other editions' registers have proposals too, so that a wrong protocol is not given away."""
    dice, lines = scene.dice, scene.find(where("expense", category="Project"))
    dice.shuffle(lines)
    for line in scene.find(_proposals(scene.rules.register)):  # a department's cost centre may coincide
        scene.update(line, state="Approved")
    rounds = [(decoy, mixed(dice, dice.randint(3, 5), decoy.budget)) for decoy in scene.decoys]
    for rules, projects in [*rounds, (scene.rules, SHAPES[shape](dice, size, scene.rules.budget))]:
        scene.update(lines.pop(), cost_centre=rules.register, state="Rejected")
        for project in projects:
            sums = {"amount": project.cost, "expected_return": project.gain}
            scene.update(lines.pop(), cost_centre=rules.register, state="Pending", approver=None, **sums)
    return Brief(wish, scene.rules)


def _proposals(register: str) -> Query:
    return where("expense", cost_centre=register, category="Project", state="Pending")


def perform(desk: Desk, brief: Brief) -> None:
    wish, lines = brief.wish, desk.find(_proposals(brief.rules.register), "amount", "expected_return")
    projects = [Project(int(line.number("amount")), int(line.number("expected_return"))) for line in lines]

    def fund(chosen: Sequence[int]) -> None:
        names = tuple(lines[index].name for index in chosen)
        total = Decimal(sum(projects[index].gain for index in chosen))
        desk.conclude(f"Within the budget, {', '.join(names)} give the highest return, {total}.")
        for index in chosen:
            desk.annotate(lines[index], brief.rules.code)
        if wish.selection:
            desk.answer(Selection(names, total if wish.total else None))
        elif wish.total:
            desk.answer(total)
        else:
            for index in sorted(set(range(len(lines))) - set(chosen)):
                desk.delete(lines[index])

    desk.any_of(best(projects, brief.rules.budget), fund)


VARIANTS = {
    f"{name}-{shape}-{size}": Variant("reasoning", {"shape": shape, "size": count, "wish": wish})
    for (name, wish), shape in product(WISHES.items(), SHAPES)
    for size, count in zip(SIZES, (4, 6, 8), strict=True)
    if (name, shape) != ("prune", "ample")  # which would leave nothing to do
}
WORKFLOW = Workflow("investment", VARIANTS, stage, perform, gaps=(gaps.CODE,))
