"""Give each of a team's new incidents to someone who is skilled in its category."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Workflow

from ... import gaps
from .. import TeamBrief
from ..incident_queues import DISPATCH_CODE, SENIORITIES, VARIANTS, dispatch, stage_queue


@dataclass(frozen=True)
class Rules:
    spared: str
    """The seniority that takes no new incidents."""
    code: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.choice(SENIORITIES), dice.code(DISPATCH_CODE))


def perform(desk: Desk, brief: TeamBrief[Rules]) -> None:
    allowed = [seniority for seniority in SENIORITIES if seniority != brief.rules.spared]
    dispatch(desk, brief.team, brief.rules.code, lambda incident: allowed)


WORKFLOW = Workflow("assign-by-category", VARIANTS, stage_queue, perform, gaps=(gaps.CODE,))
