"""Order a reward for each agent of a team who has finished many incidents."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Variant, Workflow
from compbench.domains.office import COST_CENTRE

from ... import gaps
from ...l1.order import ITEMS
from ..chart_thresholds import ABOVE, Threshold, agents_who_pass, plant_team_chart, skill_for

REWARDS = {**ITEMS, "travel-laptop": "Travel Laptop"}


@dataclass(frozen=True)
class Rules:
    threshold: Threshold
    item: str
    cost_centre: str


def draw_rules(dice: Dice, company: Company, threshold: Threshold | None = None, item: str = "") -> Rules:
    threshold = threshold or dice.choice(list(ABOVE.values()))
    return Rules(threshold, item or dice.choice(list(REWARDS.values())), dice.code(COST_CENTRE))


@dataclass(frozen=True)
class Brief:
    team: str
    rules: Rules


def stage(scene: Scene) -> Brief:
    team, _ = plant_team_chart(scene, "incident", scene.rules.threshold)
    return Brief(team, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    rules = brief.rules
    for agent in agents_who_pass(desk, "incident", brief.team, rules.threshold):
        desk.order(rules.item, 1, {}, requested_for=agent, cost_centre=rules.cost_centre)


VARIANTS = {
    f"{statistic}-{name}": Variant(skill_for(statistic), rules={"threshold": threshold, "item": item})
    for statistic, threshold in ABOVE.items()
    for name, item in REWARDS.items()
}
WORKFLOW = Workflow("reward-agents", VARIANTS, stage, perform, gaps=(gaps.COST_CENTRE,))
