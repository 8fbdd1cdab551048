"""Thresholds that are worked out from a chart, and the team charts that several families read."""

import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from compbench.authoring import TODAY, Desk, Query, Scene, where

from . import TeamBrief, Worded
from .record_picks import created_since, where_any

MAX_AGENTS = 5


@dataclass(frozen=True)
class Statistic(Worded):
    of: Callable[[Sequence[int]], float]


STATISTICS = {
    "min": Statistic("the lowest count", min),
    "max": Statistic("the highest count", max),
    "mean": Statistic("the mean of the counts", statistics.mean),
    "median": Statistic("the median of the counts", statistics.median),
    "mode": Statistic("the mode of the counts (the count that occurs most often)", statistics.mode),
}


def skill_for(statistic: str) -> str:
    """An extreme is read off the chart, and the others are worked out."""
    return "retrieval" if statistic in ("min", "max") else "reasoning"


@dataclass(frozen=True)
class Threshold:
    statistic: str
    above: bool

    def passes(self, counts: Mapping[str, int]) -> list[str]:
        limit = STATISTICS[self.statistic].of(list(counts.values()))
        return [who for who, count in counts.items() if (count >= limit if self.above else count <= limit)]

    def __str__(self) -> str:
        if skill_for(self.statistic) == "retrieval":
            return f"equal to {STATISTICS[self.statistic]}"
        return f"{'greater' if self.above else 'less'} than or equal to {STATISTICS[self.statistic]}"


BELOW = {name: Threshold(name, above=False) for name in ("min", "mean", "median", "mode")}
ABOVE = {name: Threshold(name, above=True) for name in ("max", "mean", "median", "mode")}


def _title(table: str, team: str) -> str:
    return f"{table.capitalize()}s finished by agent: {team}"


def agents_who_pass(desk: Desk, table: str, team: str, threshold: Threshold) -> list[str]:
    counts = {mark.label: mark.count for mark in desk.read_chart(_title(table, team))}
    limit, agents = STATISTICS[threshold.statistic].of(list(counts.values())), threshold.passes(counts)
    desk.conclude(f"The count must be {threshold}, which is {limit:.4g}. That gives {', '.join(agents)}.")
    return agents


def stage_team(table: str, scene: Scene) -> TeamBrief[Any]:
    team, _ = plant_team_chart(scene, table, scene.rules.threshold)
    return TeamBrief(team, scene.rules)


def plant_team_chart(scene: Scene, table: str, threshold: Threshold) -> tuple[str, list[str]]:
    """A team's report of its finished work by agent. Returns the team, and the agents who pass the threshold.

    The report counts a period that the seed draws, so that its values cannot be remembered.
    """
    while True:
        team = scene.pick(where("group"))
        finished = where_any(table, "state", ("Resolved", "Closed"), group=team)
        records = scene.find(finished, "assigned_to", "created")
        for _ in range(20):
            since = str(TODAY - timedelta(scene.dice.randint(150, 425)))
            counts = Counter(record["assigned_to"] for record in records if record["created"] >= since)
            if len(counts) < 5 or len(statistics.multimode(counts.values())) > 1:
                continue
            if len(agents := threshold.passes(counts)) <= min(MAX_AGENTS, len(counts) - 1):
                source = created_since(finished, since)
                plant_report(scene, _title(table, team.name), source, "assigned_to", team["manager"])
                return team.name, agents


def plant_report(scene: Scene, title: str, source: Query, by: str, owner: str) -> None:
    kind, age = scene.dice.choice(("Bar", "Column")), timedelta(scene.dice.randint(1, 30))
    look = {"type": kind, "created": TODAY - age}
    scene.create("report", title=title, table=source.table, group_by=by, filter=source, owner=owner, **look)
