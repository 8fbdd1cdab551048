"""Retire one of someone's devices, to make room for a new one."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Gap, Record, Scene, Variant, Workflow, where


@dataclass(frozen=True)
class Rules:
    extreme: str
    code: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.choice(("lowest", "highest")), dice.code("REF-@@###"))


@dataclass(frozen=True)
class Brief:
    person: str
    rules: Rules


def stage(scene: Scene, size: int) -> Brief:
    people = scene.find(where("user", active=True))
    person = scene.dice.choice([each for each in people if scene.may_ask(each.name)])
    for device in scene.sample(where("hardware", state="In use"), size):
        scene.update(device, assigned_to=person)
    return Brief(person.name, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    def retire(device: Record) -> None:
        desk.update(device, state="Retired")
        desk.annotate(device, brief.rules.code)

    devices = desk.find(where("hardware", assigned_to=brief.person, state="In use"), "cost")
    extreme = min if brief.rules.extreme == "lowest" else max
    cost = extreme(device.number("cost") for device in devices)
    desk.conclude(f"The {brief.rules.extreme} cost is {cost}.")
    desk.any_of([device for device in devices if device.number("cost") == cost], retire)


STEPS = """
    Refresh the hardware of {person}.
    1. In {menu[/hardware]}, list the records whose {label[hardware.assigned_to]} is {person} and whose {label[hardware.state]} is In use.
    2. Take the one with the {rules.extreme} {label[hardware.cost]}. If several tie, take any one of them.
    3. Set its {label[hardware.state]} to Retired, and add a work note that contains the code {rules.code}.
"""  # noqa: E501

VARIANTS = {"small": Variant("retrieval", {"size": 2}), "large": Variant("retrieval", {"size": 6})}
WORKFLOW = Workflow("refresh", VARIANTS, stage, perform, STEPS, (Gap("code", "rules.code", ("reference",)),))
