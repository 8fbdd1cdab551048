"""Sort part of a list as a colleague asks, with the period and the tie-break that shared lists have."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from compbench.authoring import Company, Desk, Dice, Scene, Sort, Table, Workflow, where

from ... import gaps
from ...l1.filter import TABLES, Listing
from ...l1.sort import Ordering, sortable
from ..infeasible_variants import Obstacle, blocked_scope, draw_scope, imagine, with_infeasible
from ..reporting_periods import Period, draw_periods, plant_edges


@dataclass(frozen=True)
class Rules:
    tie_breaks: Mapping[str, Ordering]
    periods: Mapping[str, Period]


def draw_rules(dice: Dice, company: Company) -> Rules:
    def tie_break(table: Table) -> Ordering:
        """Never by a reference, which the request may filter on."""
        field = dice.choice([field for field in sortable(table) if not field.target])
        return Ordering(table, (Sort(field.name, dice.chance(0.5)),))

    tie_breaks = {name: tie_break(company.tables[name]) for name in TABLES.values()}
    return Rules(tie_breaks, draw_periods(dice, company))


@dataclass(frozen=True)
class Brief:
    scope: Listing
    ordering: Ordering
    rules: Rules


def stage(scene: Scene, table: str, obstacle: Obstacle) -> Brief:
    dice, ours, (tie_break,) = scene.dice, scene.company.tables[table], scene.rules.tie_breaks[table].sorts
    scope = draw_scope(scene, table, least=12)
    plant_edges(scene, where(table, scope), scene.rules.periods[table])
    scene, absent = imagine(scene, table, obstacle)
    unused = [field for field in sortable(ours) if field.name not in (scope.field, tie_break.field)]
    fields = dice.sample(unused, dice.randint(1, 2))
    if absent:
        fields[dice.randrange(len(fields))] = absent
    declared, sorts = scene.tables[table], tuple(Sort(field.name, dice.chance(0.5)) for field in fields)
    listing = Listing(declared, (blocked_scope(scene, table, scope, obstacle),), every=True)
    return Brief(listing, Ordering(declared, sorts), scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    query = brief.scope.query.narrowed(*brief.rules.periods[brief.scope.table.name].conditions)
    desk.show_list(replace(query, order=(*brief.ordering.sorts, *brief.rules.tie_breaks[query.table].sorts)))


VARIANTS = with_infeasible("table", TABLES)
WORKFLOW = Workflow("sort", VARIANTS, stage, perform, gaps=(gaps.SCOPE, gaps.ORDERING))
