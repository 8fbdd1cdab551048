"""Order a reward for each agent of a team who has finished many incidents."""

from dataclasses import dataclass

from compbench.domains.office.filler.codes import COST_CENTRE
from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Variant, Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice

from .. import gaps
from ..l1.order import ITEMS
from .coach_incidents import CHART
from .thresholds import ABOVE, Threshold, agents_who_pass, plant_team_chart, skill_for

REWARDS = {**ITEMS, "travel-laptop": "Travel Laptop"}


@dataclass(frozen=True)
class Rules:
    threshold: Threshold
    item: str
    cost_centre: str


def draw_rules(
    dice: Dice, company: Company, threshold: Threshold | None = None, item: str | None = None
) -> Rules:
    threshold = threshold or dice.choice(list(ABOVE.values()))
    return Rules(threshold, item or dice.choice(list(REWARDS.values())), dice.code(COST_CENTRE))


@dataclass(frozen=True)
class Brief:
    team: str
    rules: Rules


def stage(scene: Scene) -> Brief:
    team, _ = plant_team_chart(scene, "incident", CHART, scene.rules.threshold)
    return Brief(team, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    rules = brief.rules
    for agent in agents_who_pass(desk, f"{CHART}: {brief.team}", rules.threshold):
        desk.order(rules.item, 1, {}, requested_for=agent, cost_centre=rules.cost_centre)


STEPS = """
    Reward the best agents of the {team} team.
    1. Go to {menu[/report]} and open "Incidents finished by agent: {team}".
    2. Note each agent on that chart whose count is {rules.threshold}.
    3. For each of them, go to {menu[/catalog]} and order one "{rules.item}" with its default options.
    4. At checkout, set {label[request.requested_for]} to the agent and {label[request.cost_centre]} to \
{rules.cost_centre}. Leave the rest as it is.
"""

VARIANTS = {
    f"{statistic}-{name}": Variant(skill_for(statistic), rules={"threshold": threshold, "item": item})
    for statistic, threshold in ABOVE.items()
    for name, item in REWARDS.items()
}

WORKFLOW = Workflow("reward-agents", VARIANTS, stage, perform, STEPS, (gaps.COST_CENTRE,))
