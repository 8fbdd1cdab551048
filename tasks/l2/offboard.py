"""Release a leaver's hardware, and then remove their user."""

from dataclasses import dataclass

from compbench.domains.office.filler.codes import COST_CENTRE
from compbench.domains.office.filler.names import enrol, newcomer
from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Variant, Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import where

from .. import gaps


@dataclass(frozen=True)
class Rules:
    state: str
    cost_centre: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.choice(("In stock", "In repair", "Retired")), dice.code(COST_CENTRE))


@dataclass(frozen=True)
class Brief:
    name: str
    user_id: str
    rules: Rules


def stage(scene: Scene) -> Brief:
    """The leaver is new, as only a user whom nothing else refers to can be deleted. Some have a namesake."""
    dice, person = scene.dice, newcomer(scene.world, scene.dice)
    peer, namesake = scene.sample(where("user", active=True), 2)
    if dice.chance(0.4):
        name = (namesake["first_name"], namesake["last_name"])
        person = enrol(name, scene.world.directory("user"), scene.company.mail_domain)
    post = {
        name: peer[name] for name in ("title", "department", "location", "manager", "start_date", "created")
    }
    leaver = scene.create("user", **vars(person), **post)
    for device in scene.sample(where("hardware", state="In use"), dice.randint(2, 4), "tag"):
        scene.update(device, assigned_to=leaver, location=post["location"], department=post["department"])
    return Brief(f"{person.first_name} {person.last_name}", person.user_id, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    (leaver,) = desk.find(where("user", user_id=brief.user_id))
    for device in desk.find(where("hardware", assigned_to=leaver)):
        desk.update(device, assigned_to=None, state=brief.rules.state, cost_centre=brief.rules.cost_centre)
    desk.delete(leaver)


STEPS = """
    Offboard {name}, whose {label[user.user_id]} is {user_id}.
    1. In {menu[/hardware]}, list the records whose {label[hardware.assigned_to]} is that person.
    2. On each, empty {label[hardware.assigned_to]}, set {label[hardware.state]} to {rules.state} and set \
{label[hardware.cost_centre]} to {rules.cost_centre}. Leave the other fields as they are.
    3. In {menu[/user]}, delete the person's record.
"""

WORKFLOW = Workflow("offboard", {"standard": Variant("memory")}, stage, perform, STEPS, (gaps.COST_CENTRE,))
