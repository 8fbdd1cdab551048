"""Create a record from a colleague's values, with the stamp that records made for others carry."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from compbench.authoring import Company, Desk, Dice, Field, Scene, Workflow
from compbench.domains.office import COST_CENTRE, HANDOVER_CODE, missing_name

from ... import gaps
from ...l1.create import TABLES, Entry, draw_entry
from ..infeasible_variants import Obstacle, imagine, nameable, with_infeasible

# The field that takes the stamp, and what the stamp looks like.
_STAMPED = {
    "change": ("justification", "Intake @@###"),
    "hardware": ("cost_centre", COST_CENTRE),
    "incident": ("description", "Intake @@###"),
    "problem": ("handover_code", HANDOVER_CODE),
    "user": ("cost_centre", COST_CENTRE),
}


@dataclass(frozen=True)
class Stamp:
    field: Field
    text: str

    def __str__(self) -> str:
        return f'{self.field.label} to "{self.text}"'


@dataclass(frozen=True)
class Rules:
    stamps: Mapping[str, Stamp]


def draw_rules(dice: Dice, company: Company) -> Rules:
    stamps = {t: Stamp(company.tables[t][field], dice.code(code)) for t, (field, code) in _STAMPED.items()}
    return Rules(stamps)


@dataclass(frozen=True)
class Brief:
    entry: Entry
    rules: Rules


def stage(scene: Scene, table: str, obstacle: Obstacle) -> Brief:
    named = scene.dice.choice(nameable(scene, table))
    scene, absent = imagine(scene, table, obstacle)
    having = [named, absent] if absent else [named]
    entry = draw_entry(scene, table, scene.dice.randint(6, 12), having, but=_STAMPED[table][0])
    return Brief(_with_missing(scene, entry, named) if obstacle == "blocked" else entry, scene.rules)


def _with_missing(scene: Scene, entry: Entry, field: Field) -> Entry:
    """A new city takes the old one's place in the other values too, where it would give the change away."""
    old, values = entry.values[field.name], dict(entry.values)
    new = missing_name(scene, field.target, old)
    if field.target == "location":
        values = {name: text.replace(old.split()[0], new.split()[0]) for name, text in values.items()}
    return replace(entry, values=values | {field.name: new})


def perform(desk: Desk, brief: Brief) -> None:
    table = brief.entry.table.name
    stamp = brief.rules.stamps[table]
    desk.create(table, **brief.entry.values, **{stamp.field.name: stamp.text})


VARIANTS = with_infeasible("table", {table: table for table in TABLES})
WORKFLOW = Workflow("create", VARIANTS, stage, perform, gaps=(gaps.VALUES,))
