"""Filter a list by 2 to 5 conditions, of which rows must meet all or any."""

from dataclasses import dataclass
from functools import partial

from compbench.authoring import Condition, Desk, Query, Scene, Table, atomic

from .. import gaps
from .conditions import draw_conditions

_LISTS = ("asset", "catalog_item", "change", "hardware", "incident", "user")
TABLES = {name.replace("_", "-"): name for name in _LISTS}


@dataclass(frozen=True)
class Listing:
    table: Table
    conditions: tuple[Condition, ...]
    every: bool
    """Whether a row must meet every condition, or any one."""

    @property
    def query(self) -> Query:
        groups = [self.conditions] if self.every else [(condition,) for condition in self.conditions]
        return Query(self.table.name, tuple(groups))

    def __format__(self, style: str) -> str:
        if style == "prose":
            return ("; and " if self.every else "; or ").join(c.words(self.table) for c in self.conditions)
        lines = "".join(f"\n- {condition.words(self.table)}" for condition in self.conditions)
        return f"{'all' if self.every else 'at least one'} of these conditions:{lines}"


@dataclass(frozen=True)
class Brief:
    listing: Listing


def stage(scene: Scene, table: str) -> Brief:
    every, count = scene.dice.chance(0.6), scene.dice.randint(2, 5)
    while True:
        conditions = draw_conditions(scene, table, count, every)
        if conditions and scene.may_ask(sorted(map(repr, conditions))):
            return Brief(Listing(scene.tables[table], tuple(conditions), every))


def perform(desk: Desk, brief: Brief) -> None:
    desk.show_list(brief.listing.query)


GOALS = (
    "Filter the {listing.table.plural} list to the records that meet {listing}\nLeave the filter applied.",
    "Of all {listing.table.plural}, list only those where {listing:prose}. Leave that filter applied.",
    "I need every record in {listing.table.plural} that meets {listing}\nRun that filter and leave it.",
)

TASKS = [
    atomic("filter", variant, partial(stage, table=table), perform, GOALS, gaps.CONDITIONS)
    for variant, table in TABLES.items()
]
