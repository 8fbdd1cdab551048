"""The reporting periods to which lists that are made for others are kept."""

from dataclasses import dataclass
from datetime import date, timedelta

from compbench.authoring import TODAY, Company, Condition, Dice, Field, Op, Query, Scene

EDGES = 4

# How many days ago each list's oldest and newest records were created.
_AGES = {
    "asset": (1300, 0),
    "catalog_item": (1825, 425),
    "change": (425, 0),
    "hardware": (1300, 0),
    "incident": (425, 0),
    "user": (1825, 0),
}


@dataclass(frozen=True)
class Period:
    field: Field
    first: date
    last: date

    @property
    def conditions(self) -> tuple[Condition, Condition]:
        name = self.field.name
        return Condition(name, Op.AT_LEAST, str(self.first)), Condition(name, Op.AT_MOST, str(self.last))

    def __str__(self) -> str:
        return f"{self.field.label} is on or after {self.first} and on or before {self.last}"


def draw_periods(dice: Dice, company: Company) -> dict[str, Period]:
    periods = {}
    for table, (oldest, newest) in _AGES.items():
        ages = (int(newest + (oldest - newest) * dice.uniform(*part)) for part in ((0.6, 0.92), (0.08, 0.4)))
        periods[table] = Period(company.tables[table]["created"], *(TODAY - timedelta(age) for age in ages))
    return periods


def plant_edges(scene: Scene, selection: Query, period: Period) -> None:
    """Date a selected record to each side of each end of the period, so that no other period will do."""
    edges = (period.first - timedelta(1), period.first, period.last, period.last + timedelta(1))
    for record, day in zip(scene.sample(selection, EDGES, "created"), edges, strict=True):
        scene.update(record, created=day)
