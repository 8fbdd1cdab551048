"""Filter a list by a colleague's conditions, within the period that reports cover."""

from collections.abc import Mapping
from dataclasses import dataclass

from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import where

from .. import gaps
from ..l1.conditions import condition_on, draw_conditions
from ..l1.filter import TABLES, Listing
from .periods import EDGES, Period, draw_periods, plant_edges
from .snags import Snag, draw_scope, estrange, imagine, with_twins


@dataclass(frozen=True)
class Rules:
    periods: Mapping[str, Period]


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(draw_periods(dice, company))


@dataclass(frozen=True)
class Brief:
    listing: Listing
    rules: Rules


def stage(scene: Scene, table: str, snag: Snag) -> Brief:
    dice, period = scene.dice, scene.rules.periods[table]
    while True:
        scope = draw_scope(scene, table, least=12)
        others = draw_conditions(scene, table, dice.randint(1, 2), True, (scope, *period.conditions))
        if others and len(rows := scene.ids(where(table, scope, *others))) >= EDGES:
            break
    plant_edges(scene, where(table, scope, *others), period)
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

WORKFLOW = Workflow("filter", with_twins("table", TABLES), stage, perform, STEPS, (gaps.CONDITIONS,))
