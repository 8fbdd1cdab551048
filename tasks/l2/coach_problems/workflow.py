"""Raise a problem as a practice case for each agent of a team who has finished few."""

from dataclasses import dataclass
from functools import partial

from compbench.authoring import Company, Desk, Dice, Variant, Workflow
from compbench.domains.service_desk import LEVELS

from ... import gaps
from .. import TeamBrief
from ..chart_thresholds import BELOW, Threshold, agents_who_pass, skill_for, stage_team


@dataclass(frozen=True)
class Rules:
    threshold: Threshold
    summary: str
    impact: str


def draw_rules(dice: Dice, company: Company, threshold: Threshold | None = None) -> Rules:
    threshold = threshold or dice.choice(list(BELOW.values()))
    return Rules(threshold, f"Practice case {dice.code('@@-###')}", dice.choice(LEVELS))


def perform(desk: Desk, brief: TeamBrief[Rules]) -> None:
    case = {"summary": brief.rules.summary, "impact": brief.rules.impact, "group": brief.team}
    for agent in agents_who_pass(desk, "problem", brief.team, brief.rules.threshold):
        desk.create("problem", **case, assigned_to=agent)


stage = partial(stage_team, "problem")
VARIANTS = {name: Variant(skill_for(name), rules={"threshold": each}) for name, each in BELOW.items()}
WORKFLOW = Workflow("coach-problems", VARIANTS, stage, perform, gaps=(gaps.SUMMARY,))
