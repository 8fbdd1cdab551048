"""Filter a list to the recent records of the agents whom a chart singles out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Variant, Workflow
from compbench.world.clock import TODAY
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import Condition, Op, Query, where
from compbench.world.tables import Table

from .. import gaps
from .coach_incidents import CHART
from .thresholds import ABOVE, BELOW, Threshold, agents_who_pass, plant_team_chart, skill_for

# A state of each list's records that the chart does not count.
_IN_HAND = {"change": "Scheduled", "hardware": "In use", "incident": "In progress", "problem": "Open"}
_DECOYS = 7
THRESHOLDS = {
    **{name if name == "min" else f"at-most-{name}": threshold for name, threshold in BELOW.items()},
    **{name if name == "max" else f"at-least-{name}": threshold for name, threshold in ABOVE.items()},
}


@dataclass(frozen=True)
class Rules:
    threshold: Threshold
    since: date


def draw_rules(dice: Dice, company: Company, threshold: Threshold | None = None) -> Rules:
    return Rules(threshold or dice.choice(list(THRESHOLDS.values())), _draw_since(dice))


def _draw_since(dice: Dice) -> date:
    return TODAY - timedelta(dice.randint(60, 360))


@dataclass(frozen=True)
class Listing:
    table: Table

    def __str__(self) -> str:
        return self.table.plural


@dataclass(frozen=True)
class Brief:
    team: str
    listing: Listing
    rules: Rules


def _selection(table: str, agents: Sequence[str], since: date) -> Query:
    groups = tuple((Condition("assigned_to", Op.IS, agent),) for agent in agents)
    return Query(table, groups).narrowed(Condition("created", Op.AT_LEAST, str(since)))


def stage(scene: Scene, table: str) -> Brief:
    """The agents get records from the first day that counts and the day before, so no other date will do.
    They get such pairs at other days too, or the pair would give the date away."""
    dice, rules, declared = scene.dice, scene.rules, scene.world.tables[table]
    team, agents = plant_team_chart(scene, "incident", CHART, rules.threshold)
    unfinished = scene.find(where(table, state=_IN_HAND[table]), "created")
    for first in dice.sample([rules.since, *(_draw_since(dice) for _ in range(_DECOYS))], 1 + _DECOYS):
        for day in (first, first - timedelta(1)):
            nearest = min(unfinished, key=lambda each: abs(date.fromisoformat(each["created"]) - day))
            unfinished.remove(nearest)
            scene.update(nearest, assigned_to=dice.choice(agents), created=day)
    return Brief(team, Listing(declared), rules)


def perform(desk: Desk, brief: Brief) -> None:
    agents = agents_who_pass(desk, f"{CHART}: {brief.team}", brief.rules.threshold)
    desk.show_list(_selection(brief.listing.table.name, agents, brief.rules.since))


STEPS = """
    Prepare the list of {listing} for the review of the {team} team.
    1. Go to {menu[/report]} and open "Incidents finished by agent: {team}".
    2. Note each agent on that chart whose count is {rules.threshold}.
    3. Filter {menu[/$table]} to the records whose {label[$table.assigned_to]} is any of those agents \
and whose {label[$table.created]} is on or after {rules.since}.
    4. Leave that filter applied.
"""

VARIANTS = {
    f"{table}-{name}": Variant(skill_for(threshold.statistic), {"table": table}, {"threshold": threshold})
    for table in _IN_HAND
    for name, threshold in THRESHOLDS.items()
}

WORKFLOW = Workflow("filter-by-chart", VARIANTS, stage, perform, STEPS, (gaps.SINCE,))
