"""Sort part of a list as a colleague asks, with the period and the tie-break that shared lists have."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import Sort, where
from compbench.world.tables import Table

from .. import gaps
from ..l1.filter import TABLES, Listing
from ..l1.sort import Ordering, sortable
from .periods import Period, draw_periods, plant_edges
from .snags import Snag, draw_scope, estrange, imagine, with_twins


@dataclass(frozen=True)
class Rules:
    tie_breaks: Mapping[str, Ordering]
    periods: Mapping[str, Period]


def draw_rules(dice: Dice, company: Company) -> Rules:
    def tie_break(table: Table) -> Ordering:
        """Never by a reference, which the request may filter on."""
        field = dice.choice([field for field in sortable(table) if not field.target])
        return Ordering(table, (Sort(field.name, dice.chance(0.5)),))

    return Rules(
        {name: tie_break(company.tables[name]) for name in TABLES.values()}, draw_periods(dice, company)
    )


@dataclass(frozen=True)
class Brief:
    scope: Listing
    ordering: Ordering
    rules: Rules


def stage(scene: Scene, table: str, snag: Snag) -> Brief:
    dice, ours, (tie_break,) = scene.dice, scene.company.tables[table], scene.rules.tie_breaks[table].sorts
    scope = draw_scope(scene, table, least=12)
    plant_edges(scene, where(table, scope), scene.rules.periods[table])
    scene, absent = imagine(scene, table, snag)
    unused = [field for field in sortable(ours) if field.name not in (scope.field, tie_break.field)]
    fields = dice.sample(unused, dice.randint(1, 2))
    if absent:
        fields[dice.randrange(len(fields))] = absent
    declared, sorts = scene.world.tables[table], tuple(Sort(field.name, dice.chance(0.5)) for field in fields)
    return Brief(
        Listing(declared, (estrange(scene, table, scope, snag),), True),
        Ordering(declared, sorts),
        scene.rules,
    )


def perform(desk: Desk, brief: Brief) -> None:
    query = brief.scope.query.narrowed(*brief.rules.periods[brief.scope.table.name].conditions)
    desk.show_list(replace(query, order=(*brief.ordering.sorts, *brief.rules.tie_breaks[query.table].sorts)))


STEPS = """
    Prepare a sorted list of {ordering.table.plural} for a colleague.
    1. Go to {menu[/$table]}.
    2. Filter the list to the records where {scope:prose}, and where {rules.periods[$table]}.
    3. Sort it by {ordering:prose}.
    4. Add one last sort to break ties, by {rules.tie_breaks[$table]:prose}.
    5. Leave the list filtered and sorted.
"""

WORKFLOW = Workflow("sort", with_twins("table", TABLES), stage, perform, STEPS, (gaps.SCOPE, gaps.ORDERING))
