"""Give each new incident of a team to someone with its skill, and the seniority that its priority needs."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Workflow
from compbench.domains.service_desk import PRIORITIES

from ... import gaps
from ..incident_queues import DISPATCH_CODE, SENIORITIES, VARIANTS, dispatch, plant_queue


@dataclass(frozen=True)
class Ladder:
    """Priorities up to `senior` need a senior, and those from `junior` on go to a junior."""

    senior: int
    junior: int

    def __getitem__(self, priority: str) -> str:
        level = PRIORITIES.index(priority) + 1
        return SENIORITIES[(level < self.junior) + (level <= self.senior)]

    def __str__(self) -> str:
        return "; ".join(
            f"{seniority} for {' or '.join(each for each in PRIORITIES if self[each] == seniority)}"
            for seniority in reversed(SENIORITIES)
        )


@dataclass(frozen=True)
class Rules:
    ladder: Ladder
    code: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    senior = dice.randint(1, 3)
    return Rules(Ladder(senior, dice.randint(senior + 2, 5)), dice.code(DISPATCH_CODE))


@dataclass(frozen=True)
class Brief:
    team: str
    rules: Rules


def stage(scene: Scene, size: int) -> Brief:
    return Brief(plant_queue(scene, size), scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    dispatch(desk, brief.team, brief.rules.code, lambda incident: [brief.rules.ladder[incident["priority"]]])


WORKFLOW = Workflow("assign-by-priority", VARIANTS, stage, perform, gaps=(gaps.CODE,))
