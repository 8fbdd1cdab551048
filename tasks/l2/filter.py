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

from ..l1.conditions import draw_conditions
from ..l1.filter import TABLES, Listing
from .snags import Snag, draw_scope, estrange, imagine, with_twins

# Each list's date, and how many days back its values begin and end.
_DATES = {
    "asset": ("purchased", 1300, 0),
    "catalog_item": ("created", 1825, 425),
    "change": ("created", 425, 0),
    "hardware": ("purchased", 1300, 0),
    "incident": ("created", 425, 0),
    "user": ("start_date", 3200, 0),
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
    def period(table: str, field: str, oldest: int, newest: int) -> Period:
        first, last = (
            newest + (oldest - newest) * dice.uniform(*part) for part in ((0.6, 0.92), (0.08, 0.4))
        )
        return Period(
            company.tables[table][field], TODAY - timedelta(int(first)), TODAY - timedelta(int(last))
        )

    return Rules({table: period(table, *dates) for table, dates in _DATES.items()})


@dataclass(frozen=True)
class Brief:
    listing: Listing
    rules: Rules


def stage(scene: Scene, table: str, snag: Snag) -> Brief:
    dice, (scene, absent) = scene.dice, imagine(scene, table, snag)
    period, *decoys = (rules.periods[table].conditions for rules in (scene.rules, *scene.decoys))
    while True:
        scope = draw_scope(scene, table, least=12)
        others = draw_conditions(scene, table, dice.randint(1, 2), True, (scope, *period), absent)
        rows = (scene.ids(where(table, scope, *others, *dates)) for dates in (period, *decoys))
        if others and next(rows) not in rows:
            conditions = [estrange(scene, table, scope, snag), *others]
            dice.shuffle(conditions)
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
