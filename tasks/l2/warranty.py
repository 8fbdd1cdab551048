"""Find which of someone's devices is the laptop that counts, and answer with the end of its warranty."""

from dataclasses import dataclass
from datetime import date

from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Variant, Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import where

from .. import gaps
from .choosing import Pick

PICKS = (
    Pick("with the latest date in {}", "purchased", last=True),
    Pick("with the earliest date in {}", "purchased", last=False),
    Pick("with the highest {}", "cost", last=True),
    Pick("with the lowest {}", "cost", last=False),
)


@dataclass(frozen=True)
class Rules:
    pick: Pick
    code: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.choice(PICKS).labelled(company.tables["hardware"]), dice.code("WTY-@@###"))


@dataclass(frozen=True)
class Brief:
    person: str
    rules: Rules


def stage(scene: Scene) -> Brief:
    """Someone gets more laptops, and other devices that a careless reader would take for them."""
    dice, pick = scene.dice, scene.rules.pick
    laptops = _laptop_models(scene)
    while True:
        person = scene.pick(where("user", active=True))
        devices = scene.find(where("hardware", assigned_to=person), "model", pick.field)
        added = scene.sample(where("hardware", state="In use"), dice.randint(3, 5), "model", pick.field)
        own = [device for device in {*devices, *added} if device["model"] in laptops]
        if 2 <= len(own) < len({*devices, *added}) and len(pick.candidates(own)) == 1:
            break
    for device in added:
        scene.update(device, assigned_to=person, location=person["location"], department=person["department"])
    return Brief(person.name, scene.rules)


def _laptop_models(records: Desk | Scene) -> set[str]:
    return {model.name for model in records.find(where("model", type="Laptop"))}


def perform(desk: Desk, brief: Brief) -> None:
    pick, laptops = brief.rules.pick, _laptop_models(desk)
    devices = desk.find(where("hardware", assigned_to=brief.person), "model", pick.field, "warranty_end")
    (laptop,) = pick.candidates([device for device in devices if device["model"] in laptops])
    desk.conclude(f"Of the laptops, {laptop} is the one {pick}.")
    desk.annotate(laptop, brief.rules.code)
    desk.answer(date.fromisoformat(laptop["warranty_end"]))


STEPS = """
    Find out when the warranty ends on the laptop of {person}.
    1. In {menu[/model]}, note the records whose {label[model.type]} is Laptop.
    2. In {menu[/hardware]}, list the records whose {label[hardware.assigned_to]} is {person}.
    3. Of those that are laptops, take the one {rules.pick}.
    4. Add a work note to it that contains the code {rules.code}.
    5. Answer with the date in its {label[hardware.warranty_end]}.
"""

WORKFLOW = Workflow("warranty", {"standard": Variant("retrieval")}, stage, perform, STEPS, (gaps.CODE,))
