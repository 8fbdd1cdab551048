"""Create a record from a colleague's values, with the stamp that records made for others carry."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from compbench.domains.office.filler.codes import COST_CENTRE, HANDOVER_CODE
from compbench.domains.office.filler.names import stranger
from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.tables import Field

from .. import gaps
from ..l1.create import TABLES, Entry, draw_entry
from .snags import Snag, imagine, nameable, with_twins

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
    return Rules(
        {t: Stamp(company.tables[t][field], dice.code(code)) for t, (field, code) in _STAMPED.items()}
    )


@dataclass(frozen=True)
class Brief:
    entry: Entry
    rules: Rules


def stage(scene: Scene, table: str, snag: Snag) -> Brief:
    named = scene.dice.choice(nameable(scene, table))
    scene, absent = imagine(scene, table, snag)
    having = [named, absent] if absent else [named]
    entry = draw_entry(scene, table, scene.dice.randint(6, 12), having, but=_STAMPED[table][0])
    return Brief(_estranged(scene, entry, named) if snag == "blocked" else entry, scene.rules)


def _estranged(scene: Scene, entry: Entry, field: Field) -> Entry:
    """A new city takes the old one's place in the other values too, where it would give the change away."""
    old, values = entry.values[field.name], dict(entry.values)
    new = stranger(scene.world, field.target, old, scene.dice)
    if field.target == "location":
        values = {name: text.replace(old.split()[0], new.split()[0]) for name, text in values.items()}
    return replace(entry, values=values | {field.name: new})


def perform(desk: Desk, brief: Brief) -> None:
    table = brief.entry.table.name
    stamp = brief.rules.stamps[table]
    desk.create(table, **brief.entry.values, **{stamp.field.name: stamp.text})


STEPS = """
    Register a new {entry.noun} record for a colleague.
    1. Go to {menu[/$table/new]}.
    2. Fill in these fields:
    {entry}
    3. Also set {rules.stamps[$table]}.
    4. Leave the other fields as they are, and submit the form.
"""

WORKFLOW = Workflow(
    "create", with_twins("table", {table: table for table in TABLES}), stage, perform, STEPS, (gaps.VALUES,)
)
