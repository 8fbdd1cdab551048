"""Book a depot's vans in that are due for a service."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Variant, Workflow, where

from .domain import GARAGES


@dataclass(frozen=True)
class Rules:
    limit: int
    garage: str
    account: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.randrange(3000, 6001, 500), dice.choice(GARAGES), dice.code("FL-####"))


@dataclass(frozen=True)
class Brief:
    depot: str
    rules: Rules


def stage(scene: Scene, due: int) -> Brief:
    depot = scene.pick(where("location", region=scene.region))
    for van in scene.sample(where("van", state="On the road"), due):
        scene.update(van, depot=depot, miles=scene.dice.randrange(scene.rules.limit + 1, 8000))
    return Brief(depot.name, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    for van in desk.find(where("van", depot=brief.depot, state="On the road"), "miles"):
        if van.number("miles") > brief.rules.limit:
            desk.act(van, "book_service", garage=brief.rules.garage, account=brief.rules.account)


VARIANTS = {"small": Variant("reasoning", {"due": 1}), "large": Variant("reasoning", {"due": 4})}
WORKFLOW = Workflow("fleet", VARIANTS, stage, perform)
