"""Raise an incident as a coaching task for each agent of a team who has finished few."""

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
    urgency: str


def draw_rules(dice: Dice, company: Company, threshold: Threshold | None = None) -> Rules:
    threshold = threshold or dice.choice(list(BELOW.values()))
    return Rules(threshold, f"Coaching session {dice.code('@@-###')}", dice.choice(LEVELS))


def perform(desk: Desk, brief: TeamBrief[Rules]) -> None:
    rules = brief.rules
    for agent in agents_who_pass(desk, "incident", brief.team, rules.threshold):
        desk.create("incident", caller=agent, summary=rules.summary, urgency=rules.urgency, assigned_to=agent)


stage = partial(stage_team, "incident")
VARIANTS = {name: Variant(skill_for(name), rules={"threshold": each}) for name, each in BELOW.items()}
WORKFLOW = Workflow("coach-incidents", VARIANTS, stage, perform, gaps=(gaps.SUMMARY,))
