"""Find which of someone's devices is the laptop that counts, and answer with the end of its warranty."""

from dataclasses import dataclass
from datetime import date

from compbench.authoring import Company, Desk, Dice, Scene, Variant, Workflow, where

from ... import gaps
from ..record_picks import Pick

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


WORKFLOW = Workflow("warranty", {"standard": Variant("retrieval")}, stage, perform, gaps=(gaps.CODE,))
