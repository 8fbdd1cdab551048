"""Filter a list to the recent records of the agents whom a chart singles out."""

from dataclasses import dataclass
from datetime import date, timedelta

from compbench.authoring import TODAY, Company, Desk, Dice, Scene, Table, Variant, Workflow, where

from ... import gaps
from ..chart_thresholds import ABOVE, BELOW, Threshold, agents_who_pass, plant_team_chart, skill_for
from ..record_picks import created_since, where_any

# A state of each list's records that the chart does not count.
_IN_HAND = {"change": "Scheduled", "hardware": "In use", "incident": "In progress", "problem": "Open"}
_DECOYS = 7
THRESHOLDS = {name if name == "min" else f"at-most-{name}": each for name, each in BELOW.items()}
THRESHOLDS |= {name if name == "max" else f"at-least-{name}": each for name, each in ABOVE.items()}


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


def stage(scene: Scene, table: str) -> Brief:
    """One agent gets records from the first day that counts and the day before, so no other date will do,
    whichever agents it is tried with. There are such pairs at other days too, or this would give it away."""
    dice, rules = scene.dice, scene.rules
    team, agents = plant_team_chart(scene, "incident", rules.threshold)
    unfinished = scene.find(where(table, state=_IN_HAND[table]), "created")
    for first in dice.sample([rules.since, *(_draw_since(dice) for _ in range(_DECOYS))], 1 + _DECOYS):
        agent = dice.choice(agents)
        for day in (first, first - timedelta(1)):
            nearest = min(unfinished, key=lambda each: abs(date.fromisoformat(each["created"]) - day))
            unfinished.remove(nearest)
            scene.update(nearest, assigned_to=agent, created=day)
    return Brief(team, Listing(scene.tables[table]), rules)


def perform(desk: Desk, brief: Brief) -> None:
    agents = agents_who_pass(desk, "incident", brief.team, brief.rules.threshold)
    theirs = where_any(brief.listing.table.name, "assigned_to", agents)
    desk.show_list(created_since(theirs, brief.rules.since))


VARIANTS = {
    f"{table}-{name}": Variant(skill_for(threshold.statistic), {"table": table}, {"threshold": threshold})
    for table in _IN_HAND
    for name, threshold in THRESHOLDS.items()
}
WORKFLOW = Workflow("filter-by-chart", VARIANTS, stage, perform, gaps=(gaps.SINCE,))
