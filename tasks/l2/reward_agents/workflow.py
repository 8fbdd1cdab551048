"""Order a reward for each agent of a team who has finished many incidents."""

from dataclasses import dataclass
from functools import partial

from compbench.authoring import Company, Desk, Dice, Variant, Workflow
from compbench.domains.office import COST_CENTRE

from ... import gaps
from ...l1.order import ITEMS
from .. import TeamBrief
from ..chart_thresholds import ABOVE, Threshold, agents_who_pass, skill_for, stage_team

REWARDS = {**ITEMS, "travel-laptop": "Travel Laptop"}


@dataclass(frozen=True)
class Rules:
    threshold: Threshold
    item: str
    cost_centre: str


def draw_rules(dice: Dice, company: Company, threshold: Threshold | None = None, item: str = "") -> Rules:
    threshold = threshold or dice.choice(list(ABOVE.values()))
    return Rules(threshold, item or dice.choice(list(REWARDS.values())), dice.code(COST_CENTRE))


def perform(desk: Desk, brief: TeamBrief[Rules]) -> None:
    rules = brief.rules
    for agent in agents_who_pass(desk, "incident", brief.team, rules.threshold):
        desk.order(rules.item, 1, {}, requested_for=agent, cost_centre=rules.cost_centre)


stage = partial(stage_team, "incident")
VARIANTS = {
    f"{statistic}-{name}": Variant(skill_for(statistic), rules={"threshold": threshold, "item": item})
    for statistic, threshold in ABOVE.items()
    for name, item in REWARDS.items()
}
WORKFLOW = Workflow("reward-agents", VARIANTS, stage, perform, gaps=(gaps.COST_CENTRE,))
