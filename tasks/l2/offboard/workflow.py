"""Release a leaver's hardware, and then remove their user."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Variant, Workflow, where
from compbench.domains.office import COST_CENTRE, newcomer

from ... import gaps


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
    dice, person = scene.dice, newcomer(scene)
    peer, namesake = scene.sample(where("user", active=True), 2)
    if dice.chance(0.4):
        person = newcomer(scene, (namesake["first_name"], namesake["last_name"]))
    shared = ("title", "department", "location", "manager", "start_date", "created")
    post = {name: peer[name] for name in shared}
    leaver = scene.create("user", **vars(person), **post)
    for device in scene.sample(where("hardware", state="In use"), dice.randint(2, 4), "tag"):
        scene.update(device, assigned_to=leaver, location=post["location"], department=post["department"])
    return Brief(f"{person.first_name} {person.last_name}", person.user_id, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    (leaver,) = desk.find(where("user", user_id=brief.user_id))
    for device in desk.find(where("hardware", assigned_to=leaver)):
        desk.update(device, assigned_to=None, state=brief.rules.state, cost_centre=brief.rules.cost_centre)
    desk.delete(leaver)


WORKFLOW = Workflow("offboard", {"standard": Variant("memory")}, stage, perform, gaps=(gaps.COST_CENTRE,))
