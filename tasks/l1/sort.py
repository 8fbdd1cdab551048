"""Sort a list by 1 to 3 fields, which need not be among its columns."""

from dataclasses import dataclass
from functools import partial

from compbench.authoring import Desk, Field, Kind, Query, Scene, Sort, Table, atomic

from .. import gaps
from .filter import TABLES


@dataclass(frozen=True)
class Ordering:
    table: Table
    sorts: tuple[Sort, ...]

    def __format__(self, style: str) -> str:
        said = [sort.words(self.table) for sort in self.sorts]
        if style == "prose":
            return ", then by ".join(said)
        return "\n".join(f"{number}. {words}" for number, words in enumerate(said, 1))


@dataclass(frozen=True)
class Brief:
    ordering: Ordering


def sortable(table: Table) -> list[Field]:
    """A list that is not sorted is already in the order of its title."""
    return [f for f in table.fields.values() if f.kind is not Kind.PARAGRAPH and f.name != table.title]


def coarse(table: Table) -> list[Field]:
    """Fields in which many rows agree, so that the next field has ties to break."""
    return [f for f in sortable(table) if f.kind in (Kind.BOOLEAN, Kind.CHOICE, Kind.REFERENCE)]


def stage(scene: Scene, table: str) -> Brief:
    dice, declared, count = scene.dice, scene.tables[table], scene.dice.randint(1, 3)
    while True:
        leading = dice.sample(coarse(declared), count - 1)
        last = dice.choice([field for field in sortable(declared) if field not in leading])
        sorts = tuple(Sort(field.name, dice.chance(0.5)) for field in (*leading, last))
        if scene.may_ask(*sorts):
            return Brief(Ordering(declared, sorts))


def perform(desk: Desk, brief: Brief) -> None:
    desk.show_list(Query(brief.ordering.table.name, order=brief.ordering.sorts))


GOALS = (
    "Sort the list of all {ordering.table.plural} by these, in this order.\n{ordering}\nLeave it sorted.",
    "Open the list of all {ordering.table.plural} and sort it by {ordering:prose}. Leave it in that order.",
    "I want to see all {ordering.table.plural} ordered by {ordering:prose}. Sort the list and leave it so.",
)

TASKS = [
    atomic("sort", variant, partial(stage, table=table), perform, GOALS, gaps.ORDERING)
    for variant, table in TABLES.items()
]
