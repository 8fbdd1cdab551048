"""Raise an incident as a coaching task for each agent of a team who has finished few."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Variant, Workflow
from compbench.domains.service_desk import LEVELS

from ... import gaps
from ..chart_thresholds import BELOW, Threshold, agents_who_pass, plant_team_chart, skill_for


@dataclass(frozen=True)
class Rules:
    threshold: Threshold
    summary: str
    urgency: str


def draw_rules(dice: Dice, company: Company, threshold: Threshold | None = None) -> Rules:
    threshold = threshold or dice.choice(list(BELOW.values()))
    return Rules(threshold, f"Coaching session {dice.code('@@-###')}", dice.choice(LEVELS))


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
        desk.create("incident", caller=agent, summary=rules.summary, urgency=rules.urgency, assigned_to=agent)


VARIANTS = {name: Variant(skill_for(name), rules={"threshold": each}) for name, each in BELOW.items()}
WORKFLOW = Workflow("coach-incidents", VARIANTS, stage, perform, gaps=(gaps.SUMMARY,))
