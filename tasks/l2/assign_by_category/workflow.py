"""Give each of a team's new incidents to someone who is skilled in its category."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Workflow

from ... import gaps
from ..incident_queues import DISPATCH_CODE, SENIORITIES, VARIANTS, dispatch, plant_queue


@dataclass(frozen=True)
class Rules:
    spared: str
    """The seniority that takes no new incidents."""
    code: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.choice(SENIORITIES), dice.code(DISPATCH_CODE))


@dataclass(frozen=True)
class Brief:
    team: str
    rules: Rules


def stage(scene: Scene, size: int) -> Brief:
    return Brief(plant_queue(scene, size), scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    allowed = [seniority for seniority in SENIORITIES if seniority != brief.rules.spared]
    dispatch(desk, brief.team, brief.rules.code, lambda incident: allowed)


WORKFLOW = Workflow("assign-by-category", VARIANTS, stage, perform, gaps=(gaps.CODE,))
