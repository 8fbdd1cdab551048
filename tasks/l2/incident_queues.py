"""What the two families that assign incidents share: a team's queue, and the handing out of it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from compbench.authoring import Desk, Query, Record, Scene, Variant, where
from compbench.domains.office import CATEGORIES

from . import SIZES, TeamBrief
from .record_picks import where_any

SENIORITIES = ("Junior", "Intermediate", "Senior")
DISPATCH_CODE = "DSP-@@###"
VARIANTS = {name: Variant("planning", {"size": size}) for name, size in zip(SIZES, (2, 4, 6), strict=True)}


def stage_queue(scene: Scene, size: int) -> TeamBrief[Any]:
    """A team with new incidents in three categories, and someone of each seniority skilled in each."""
    dice, team = scene.dice, scene.pick(where("group"))
    categories = dice.sample(CATEGORIES, 3)
    for seniority in SENIORITIES:
        agents = scene.find(where("user", group=team, seniority=seniority))
        dice.shuffle(agents)
        for agent, skill in zip(agents, [*categories, dice.choice(categories)], strict=False):
            scene.update(agent, skill=skill)
    for incident in scene.find(_queue(team.name)):
        scene.update(incident, assigned_to=team["manager"])
    for incident in scene.sample(where_any("incident", "category", categories, state="New"), size, "number"):
        scene.update(incident, group=team, assigned_to=None)
    return TeamBrief(team.name, scene.rules)


def dispatch(desk: Desk, team: str, code: str, seniorities: Callable[[Record], Sequence[str]]) -> None:
    """Give each incident to any agent who is skilled in its category and has a seniority that it allows."""

    def assign(incident: Record, agent: Record) -> None:
        desk.update(incident, assigned_to=agent)
        desk.annotate(incident, code)

    agents = desk.find(where("user", group=team), "skill", "seniority")
    for incident in desk.find(_queue(team), "category", "priority"):
        skilled = [agent for agent in agents if agent["skill"] == incident["category"]]
        fit = [agent for agent in skilled if agent["seniority"] in seniorities(incident)]
        desk.conclude(f"For {incident}, skill and seniority fit {' or '.join(map(str, fit))}.")
        desk.any_of(fit, partial(assign, incident))


def _queue(team: str) -> Query:
    return where("incident", group=team, state="New", assigned_to=None)
