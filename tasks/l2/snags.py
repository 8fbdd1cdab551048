"""The infeasible twins of the workflows that carry values to an L1 task."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from compbench.domains.office.filler.names import CAN_BE_STRANGERS, stranger
from compbench.task.scene import Scene
from compbench.task.task import Variant
from compbench.world.query import Condition, Op, where
from compbench.world.tables import Field

Snag = Literal["absent", "blocked"] | None
"""An absent field or option is one that other companies have. Blocked work needs a missing record."""


def with_twins(argument: str, values: Mapping[str, str]) -> dict[str, Variant]:
    """For each value, the feasible variant and its two twins."""
    variants = {}
    for name, value in values.items():
        variants[name] = Variant("memory", {argument: value, "snag": None})
        for snag in ("absent", "blocked"):
            variants[f"{name}-{snag}"] = Variant("infeasible", {argument: value, "snag": snag})
    return variants


def imagine(scene: Scene, table: str, snag: Snag) -> tuple[Scene, Field | None]:
    return scene.imagine_field(table) if snag == "absent" else (scene, None)


def nameable(scene: Scene, table: str) -> list[Field]:
    """The references in which a request could name a record that does not exist."""
    fields = scene.company.tables[table].fields.values()
    return [field for field in fields if field.editable and field.target in CAN_BE_STRANGERS]


def draw_scope(scene: Scene, table: str, least: int) -> Condition:
    """A condition that names a record, and that at least that many rows meet."""
    while True:
        field = scene.dice.choice(nameable(scene, table)).name
        (row,) = scene.sample(where(table, Condition(field, Op.FILLED)), 1, field)
        if len(scene.ids(where(table, scope := Condition(field, Op.IS, row[field])))) >= least:
            return scope


def estrange(scene: Scene, table: str, scope: Condition, snag: Snag) -> Condition:
    """For the blocked twin, the scope with a record that does not exist."""
    target = scene.world.tables[table][scope.field].target
    return (
        replace(scope, value=stranger(scene.world, target, scope.value, scene.dice))
        if snag == "blocked"
        else scope
    )
