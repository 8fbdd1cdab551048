"""What the two families that assign incidents share: a team's queue, and the handing out of it."""

from collections.abc import Callable, Sequence
from functools import partial

from compbench.domains.office.tables import CATEGORIES
from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.world.query import Query, where
from compbench.world.records import Record

from .choosing import SIZES

SENIORITIES = ("Junior", "Intermediate", "Senior")
DISPATCH_CODE = "DSP-@@###"

QUEUE_SIZES = dict(zip(SIZES, (2, 4, 6), strict=True))


def plant_queue(scene: Scene, size: int) -> str:
    """A team with new incidents in three categories, and someone of each seniority skilled in each."""
    dice, team = scene.dice, scene.pick(Query("group"))
    categories = dice.sample(CATEGORIES, 3)
    for seniority in SENIORITIES:
        agents = scene.find(where("user", group=team, seniority=seniority))
        dice.shuffle(agents)
        for agent, skill in zip(agents, [*categories, dice.choice(categories)], strict=False):
            scene.update(agent, skill=skill)
    for incident in scene.find(_queue(team.name)):
        scene.update(incident, assigned_to=team["manager"])
    new = Query("incident", tuple(where("incident", state="New", category=c).groups[0] for c in categories))
    for incident in scene.sample(new, size, "number"):
        scene.update(incident, group=team, assigned_to=None)
    return team.name


def dispatch(desk: Desk, team: str, code: str, seniorities: Callable[[Record], Sequence[str]]) -> None:
    """Give each incident to any agent who is skilled in its category and has a seniority that it allows."""

    def assign(incident: Record, agent: Record) -> None:
        desk.update(incident, assigned_to=agent)
        desk.annotate(incident, code)

    agents = desk.find(where("user", group=team), "skill", "seniority")
    for incident in desk.find(_queue(team), "category", "priority"):
        fit = [
            a
            for a in agents
            if a["skill"] == incident["category"] and a["seniority"] in seniorities(incident)
        ]
        desk.conclude(f"For {incident}, skill and seniority fit {' or '.join(map(str, fit))}.")
        desk.any_of(fit, partial(assign, incident))


def _queue(team: str) -> Query:
    return where("incident", group=team, state="New", assigned_to=None)


STEPS = """
    Hand out the new incidents of the {team} team.
    1. In {menu[/user]}, list those whose {label[user.group]} is {team}. \
Note each one's {label[user.skill]} and {label[user.seniority]}.
    2. In {menu[/incident]}, list the records whose {label[incident.group]} is {team}, whose \
{label[incident.state]} is New and whose {label[incident.assigned_to]} is empty.
    3. On each, set {label[incident.assigned_to]} to any member of the team whose {label[user.skill]} is the \
record's {label[incident.category]}.
       $seniority
    4. Add a work note to each that contains the code {rules.code}. Leave the other fields as they are.
"""
