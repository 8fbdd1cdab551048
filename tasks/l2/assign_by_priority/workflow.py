"""Give each new incident of a team to someone with its skill, and the seniority that its priority needs."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Workflow
from compbench.domains.service_desk import PRIORITIES

from ... import gaps
from .. import TeamBrief
from ..incident_queues import DISPATCH_CODE, SENIORITIES, VARIANTS, dispatch, stage_queue


@dataclass(frozen=True)
class Ladder:
    """Priorities up to `senior` need a senior, and those from `junior` on go to a junior."""

    senior: int
    junior: int

    def __getitem__(self, priority: str) -> str:
        level = PRIORITIES.index(priority) + 1
        return SENIORITIES[(level < self.junior) + (level <= self.senior)]

    def __str__(self) -> str:
        rungs = {who: " or ".join(each for each in PRIORITIES if self[each] == who) for who in SENIORITIES}
        return "; ".join(f"{who} for {rungs[who]}" for who in reversed(SENIORITIES))


@dataclass(frozen=True)
class Rules:
    ladder: Ladder
    code: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    senior = dice.randint(1, 3)
    return Rules(Ladder(senior, dice.randint(senior + 2, 5)), dice.code(DISPATCH_CODE))


def perform(desk: Desk, brief: TeamBrief[Rules]) -> None:
    dispatch(desk, brief.team, brief.rules.code, lambda incident: [brief.rules.ladder[incident["priority"]]])


WORKFLOW = Workflow("assign-by-priority", VARIANTS, stage_queue, perform, gaps=(gaps.CODE,))
