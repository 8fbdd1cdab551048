"""Filter a list by a colleague's conditions, within the period that reports cover."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from compbench.work.desk import Desk
from compbench.work.scene import Scene
from compbench.work.task import Workflow
from compbench.world.clock import TODAY
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import Condition, Op, where
from compbench.world.schema import Field

from ..l1.conditions import condition_on, draw_conditions
from ..l1.filter import TABLES, Listing
from .snags import Snag, draw_scope, estrange, imagine, with_twins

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


@dataclass(frozen=True)
class Rules:
    periods: Mapping[str, Period]


def draw_rules(dice: Dice, company: Company) -> Rules:
    def period(table: str, oldest: int, newest: int) -> Period:
        first, last = (
            newest + (oldest - newest) * dice.uniform(*part) for part in ((0.6, 0.92), (0.08, 0.4))
        )
        return Period(
            company.tables[table]["created"], TODAY - timedelta(int(first)), TODAY - timedelta(int(last))
        )

    return Rules({table: period(table, *ages) for table, ages in _AGES.items()})


@dataclass(frozen=True)
class Brief:
    listing: Listing
    rules: Rules


def stage(scene: Scene, table: str, snag: Snag) -> Brief:
    """A record is dated to each side of each end of the period, so that no other period will do."""
    dice, period = scene.dice, scene.rules.periods[table]
    edges = (period.first - timedelta(1), period.first, period.last, period.last + timedelta(1))
    while True:
        scope = draw_scope(scene, table, least=12)
        others = draw_conditions(scene, table, dice.randint(1, 2), True, (scope, *period.conditions))
        if others and len(rows := scene.ids(where(table, scope, *others))) >= len(edges):
            break
    for record, day in zip(
        scene.sample(where(table, scope, *others), len(edges), "created"), edges, strict=True
    ):
        scene.update(record, created=day)
    scene, absent = imagine(scene, table, snag)
    if absent:
        others[0] = condition_on(scene, table, absent, rows)
    conditions = dice.sample([estrange(scene, table, scope, snag), *others], 1 + len(others))
    return Brief(Listing(scene.world.tables[table], tuple(conditions), every=True), scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    query = brief.listing.query
    desk.show_list(query.narrowed(*brief.rules.periods[query.table].conditions))


STEPS = """
    Prepare an extract of {listing.table.plural} for a colleague.
    1. Go to {menu[/$table]}.
    2. Filter the list to the records that meet {listing}
    3. In the same filter, keep only the records whose {rules.periods[$table]}.
    4. Run the filter, and leave it applied.
"""

WORKFLOW = Workflow("filter", with_twins("table", TABLES), stage, perform, STEPS)
