"""Raise a problem as a practice case for each agent of a team who has finished few."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Variant, Workflow
from compbench.domains.service_desk import LEVELS

from ... import gaps
from ..chart_thresholds import BELOW, Threshold, agents_who_pass, plant_team_chart, skill_for


@dataclass(frozen=True)
class Rules:
    threshold: Threshold
    summary: str
    impact: str


def draw_rules(dice: Dice, company: Company, threshold: Threshold | None = None) -> Rules:
    threshold = threshold or dice.choice(list(BELOW.values()))
    return Rules(threshold, f"Practice case {dice.code('@@-###')}", dice.choice(LEVELS))


@dataclass(frozen=True)
class Brief:
    team: str
    rules: Rules


def stage(scene: Scene) -> Brief:
    team, _ = plant_team_chart(scene, "problem", scene.rules.threshold)
    return Brief(team, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    case = {"summary": brief.rules.summary, "impact": brief.rules.impact, "group": brief.team}
    for agent in agents_who_pass(desk, "problem", brief.team, brief.rules.threshold):
        desk.create("problem", **case, assigned_to=agent)


VARIANTS = {name: Variant(skill_for(name), rules={"threshold": each}) for name, each in BELOW.items()}
WORKFLOW = Workflow("coach-problems", VARIANTS, stage, perform, gaps=(gaps.SUMMARY,))
