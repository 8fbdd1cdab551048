"""Give each of a team's new incidents to someone who is skilled in its category."""

from dataclasses import dataclass

from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Variant, Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice

from .. import gaps
from .dispatching import DISPATCH_CODE, QUEUE_SIZES, SENIORITIES, STEPS, dispatch, plant_queue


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


_RULE = "Never choose someone whose {label[user.seniority]} is {rules.spared}."

VARIANTS = {name: Variant("planning", {"size": size}) for name, size in QUEUE_SIZES.items()}

WORKFLOW = Workflow(
    "assign-by-category", VARIANTS, stage, perform, STEPS.replace("$seniority", _RULE), (gaps.CODE,)
)
