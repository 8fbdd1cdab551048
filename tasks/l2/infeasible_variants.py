"""The infeasible variants of the workflows that carry values to an L1 task."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from compbench.authoring import Condition, Field, Op, Scene, Variant, where
from compbench.domains.office import CAN_BE_MISSING, missing_name

Obstacle = Literal["absent", "blocked"] | None
"""An absent field or option is one that other companies have. Blocked work needs a missing record."""


def with_infeasible(argument: str, values: Mapping[str, str]) -> dict[str, Variant]:
    """For each value, the feasible variant and its two infeasible ones."""
    variants = {}
    for name, value in values.items():
        variants[name] = Variant("memory", {argument: value, "obstacle": None})
        for obstacle in ("absent", "blocked"):
            variants[f"{name}-{obstacle}"] = Variant("infeasible", {argument: value, "obstacle": obstacle})
    return variants


def imagine(scene: Scene, table: str, obstacle: Obstacle) -> tuple[Scene, Field | None]:
    return scene.imagine_field(table) if obstacle == "absent" else (scene, None)


def nameable(scene: Scene, table: str) -> list[Field]:
    """The references in which a request could name a record that does not exist."""
    fields = scene.company.tables[table].fields.values()
    return [field for field in fields if field.editable and field.target in CAN_BE_MISSING]


def draw_scope(scene: Scene, table: str, least: int) -> Condition:
    """A condition that names a record, and that at least that many rows meet."""
    while True:
        field = scene.dice.choice(nameable(scene, table)).name
        (row,) = scene.sample(where(table, Condition(field, Op.FILLED)), 1, field)
        if len(scene.ids(where(table, scope := Condition(field, Op.IS, row[field])))) >= least:
            return scope


def blocked_scope(scene: Scene, table: str, scope: Condition, obstacle: Obstacle) -> Condition:
    """The scope, which in a blocked variant names a record that does not exist."""
    if obstacle != "blocked":
        return scope
    return replace(scope, value=missing_name(scene, scene.tables[table][scope.field].target, scope.value))
