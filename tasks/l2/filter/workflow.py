"""Filter a list by a colleague's conditions, within the period that reports cover."""

from collections.abc import Mapping
from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Workflow, where

from ... import gaps
from ...l1.conditions import condition_on, draw_conditions
from ...l1.filter import TABLES, Listing
from ..infeasible_variants import Obstacle, blocked_scope, draw_scope, imagine, with_infeasible
from ..reporting_periods import EDGES, Period, draw_periods, plant_edges


@dataclass(frozen=True)
class Rules:
    periods: Mapping[str, Period]


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(draw_periods(dice, company))


@dataclass(frozen=True)
class Brief:
    listing: Listing
    rules: Rules


def stage(scene: Scene, table: str, obstacle: Obstacle) -> Brief:
    dice, period = scene.dice, scene.rules.periods[table]
    while True:
        scope = draw_scope(scene, table, least=12)
        others = draw_conditions(scene, table, dice.randint(1, 2), True, (scope, *period.conditions))
        if others and len(rows := scene.ids(where(table, scope, *others))) >= EDGES:
            break
    plant_edges(scene, where(table, scope, *others), period)
    scene, absent = imagine(scene, table, obstacle)
    if absent:
        others[0] = condition_on(scene, table, absent, rows)
    conditions = dice.sample([blocked_scope(scene, table, scope, obstacle), *others], 1 + len(others))
    return Brief(Listing(scene.tables[table], tuple(conditions), every=True), scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    query = brief.listing.query
    desk.show_list(query.narrowed(*brief.rules.periods[query.table].conditions))


WORKFLOW = Workflow("filter", with_infeasible("table", TABLES), stage, perform, gaps=(gaps.CONDITIONS,))
