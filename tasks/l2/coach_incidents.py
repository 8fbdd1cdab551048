"""Raise an incident as a coaching task for each agent of a team who has finished few."""

from dataclasses import dataclass

from compbench.domains.service_desk.tables.service import LEVELS
from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Variant, Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice

from .. import gaps
from .thresholds import BELOW, Threshold, agents_who_pass, plant_team_chart, skill_for

CHART = "Incidents finished by agent"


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
    team, _ = plant_team_chart(scene, "incident", CHART, scene.rules.threshold)
    return Brief(team, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    rules = brief.rules
    for agent in agents_who_pass(desk, f"{CHART}: {brief.team}", rules.threshold):
        desk.create("incident", caller=agent, summary=rules.summary, urgency=rules.urgency, assigned_to=agent)


STEPS = """
    Arrange coaching for the agents of the {team} team who finish few incidents.
    1. Go to {menu[/report]} and open "Incidents finished by agent: {team}".
    2. Note each agent on that chart whose count is {rules.threshold}.
    3. For each of them, go to {menu[/incident/new]} and create one record with only these fields set:
       - {label[incident.caller]} and {label[incident.assigned_to]}: the agent
       - {label[incident.summary]}: {rules.summary}
       - {label[incident.urgency]}: {rules.urgency}
"""

VARIANTS = {
    name: Variant(skill_for(name), rules={"threshold": threshold}) for name, threshold in BELOW.items()
}

WORKFLOW = Workflow("coach-incidents", VARIANTS, stage, perform, STEPS, (gaps.SUMMARY,))
