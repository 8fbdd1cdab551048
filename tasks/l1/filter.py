"""Filter a list by 2 to 5 conditions, of which rows must meet all or any."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from compbench.work.desk import Desk
from compbench.work.scene import Scene
from compbench.work.task import atomic
from compbench.world.query import Condition, Query, where
from compbench.world.schema import Table

from .conditions import draw_condition

TABLES = {
    name.replace("_", "-"): name
    for name in ("asset", "catalog_item", "change", "hardware", "incident", "user")
}

_DRAWS = 40


@dataclass(frozen=True)
class Listing:
    table: Table
    conditions: tuple[Condition, ...]
    every: bool
    """Whether a row must meet every condition, or any one."""

    @property
    def query(self) -> Query:
        return Query(
            self.table.name, (self.conditions,) if self.every else tuple((c,) for c in self.conditions)
        )

    def __format__(self, style: str) -> str:
        if style == "prose":
            return self.query.words(self.table)
        lines = "".join(f"\n- {condition.words(self.table)}" for condition in self.conditions)
        return f"{'all' if self.every else 'at least one'} of these conditions:{lines}"


@dataclass(frozen=True)
class Brief:
    listing: Listing


def stage(scene: Scene, table: str) -> Brief:
    """Conditions are added for as long as each one matters: some row is a near miss because of it alone."""
    every, wanted = scene.dice.chance(0.6), scene.dice.randint(2, 5)
    everything = scene.ids(Query(table))
    while True:
        # Each condition rules rows out under AND, and rules them in under OR.
        decided: dict[Condition, set[int]] = {}
        undecided = everything
        for _ in range(_DRAWS):
            condition = draw_condition(scene, table, undecided, avoid={c.field for c in decided})
            met = scene.ids(where(table, condition))
            trial = {**decided, condition: everything - met if every else met}
            left = undecided - trial[condition]
            if _each_matters(trial) and 2 ** (wanted - len(trial) + 1) <= len(left) <= 0.97 * len(undecided):
                if len(trial) < wanted:
                    decided, undecided = trial, left
                elif scene.may_ask(sorted(map(repr, trial))):
                    return Brief(Listing(scene.company.tables[table], tuple(trial), every))


def _each_matters(decided: Mapping[Condition, set[int]]) -> bool:
    return all(
        rows.difference(*(decided[other] for other in decided if other != one))
        for one, rows in decided.items()
    )


def perform(desk: Desk, brief: Brief) -> None:
    desk.show_list(brief.listing.query)


GOALS = (
    "Filter the {listing.table.plural} list to the records that meet {listing}\nLeave the filter applied.",
    "Of all {listing.table.plural}, list only those where {listing:prose}. Leave that filter applied.",
    "I need every record in {listing.table.plural} that meets {listing}\nRun that filter and leave it.",
)

TASKS = [
    atomic("filter", variant, partial(stage, table=table), perform, GOALS)
    for variant, table in TABLES.items()
]
