"""Read a value from a chart: a named mark's, or that of the largest or smallest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from compbench.authoring import Condition, Desk, Mark, Op, Record, Reply, Scene, atomic, read_query, where

from .. import gaps
from .conditions import draw_condition

Asked = Literal["count", "percentage", "label"]

_FORMS = {"count": "a whole number", "percentage": "the percentage as shown", "label": "the label as shown"}


@dataclass(frozen=True)
class Place:
    title: str
    dashboard: str | None

    def __str__(self) -> str:
        if self.dashboard:
            return f'the chart "{self.title}" on the dashboard "{self.dashboard}"'
        return f'the report "{self.title}"'


@dataclass(frozen=True)
class Reading:
    asked: Asked
    series: str
    label: str | None
    """None asks for an extreme."""
    largest: bool

    @property
    def form(self) -> str:
        return _FORMS[self.asked]

    def candidates(self, marks: Sequence[Mark]) -> list[Mark]:
        marks = [mark for mark in marks if mark.series == self.series]
        extreme = (max if self.largest else min)(mark.count for mark in marks)
        return [mark for mark in marks if (mark.label == self.label if self.label else mark.count == extreme)]

    def of(self, marks: Sequence[Mark]) -> Reply:
        (mark,) = self.candidates(marks)
        replies: dict[Asked, Reply] = {"count": mark.count, "percentage": mark.percent, "label": mark.label}
        return replies[self.asked]

    def __str__(self) -> str:
        series = f' in the series "{self.series}"' if self.series else ""
        if self.label:
            return f'the {self.asked} for "{self.label}"{series}'
        extreme = "highest" if self.largest else "lowest"
        if self.asked == "label":
            return f"the label with the {extreme} count{series}"
        return f"the {extreme} {self.asked}{series}"


@dataclass(frozen=True)
class Brief:
    place: Place
    reading: Reading


def stage(charts: str, ask: str, scene: Scene) -> Brief:
    dice, several, extreme = scene.dice, charts == "several", ask == "extreme"
    while True:
        report = scene.pick(where("report", Condition("dashboard", Op.FILLED)))
        if not scene.may_ask(report):
            continue
        _narrow(scene, report)
        marks = scene.chart(report)
        mark = dice.choice(marks)
        # Charts of several series have no room on screen for percentages.
        forms: list[Asked] = ["count", "count"] if mark.series else ["count", "percentage"]
        if extreme:
            forms.append("label")
        reading = Reading(dice.choice(forms), mark.series, None if extreme else mark.label, dice.chance(0.5))
        if [mark.count > 0 for mark in reading.candidates(marks)] == [True]:
            return Brief(Place(report.name, report["dashboard"] if several else None), reading)


def _narrow(scene: Scene, report: Record) -> None:
    """Leave some records out of the report, so that its values cannot be remembered from another episode."""
    query = read_query(scene.company.tables[report["table"]], report["filter"])
    for _ in range(2):
        counted = scene.ids(query)
        avoid = {report["group_by"], report["series_by"], *(c.field for group in query.groups for c in group)}
        tries = (query.narrowed(draw_condition(scene, query.table, counted, avoid)) for _ in range(30))
        query = next((trial for trial in tries if 0.6 <= len(scene.ids(trial)) / len(counted) <= 0.95), query)
    scene.update(report, filter=query)


def perform(desk: Desk, brief: Brief) -> None:
    desk.answer(brief.reading.of(desk.read_chart(brief.place.title, brief.place.dashboard)))


GOALS = (
    "Look at {place}. What is {reading}? Answer with {reading.form}.",
    "According to {place}, what is {reading}? Give {reading.form}, and nothing else.",
    "I need one thing from {place}: {reading}. Reply with {reading.form}.",
)

TASKS = [
    atomic("dashboard", f"{charts}-{ask}", partial(stage, charts, ask), perform, GOALS, gaps.PLACE)
    for charts in ("single", "several")
    for ask in ("value", "extreme")
]
