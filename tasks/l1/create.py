"""Create a record with 5 to 17 given values, spread over the form's tabs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from compbench.domains.office.filler.codes import ASSET_TAG, BADGE, EMPLOYEE_NUMBER, SERIAL_NUMBER
from compbench.domains.office.filler.names import newcomer
from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import atomic
from compbench.world.query import Condition, Op, where
from compbench.world.tables import Field, Kind, Table
from compbench.world.values import show

from .. import gaps

TABLES = ("change", "hardware", "incident", "problem", "user")
MAX_REFERENCES = 4

_CODES = {
    "hardware": {"tag": ASSET_TAG, "serial_number": SERIAL_NUMBER},
    "user": {"employee_number": EMPLOYEE_NUMBER, "badge": BADGE},
}


@dataclass(frozen=True)
class Entry:
    table: Table
    values: Mapping[str, str]

    @property
    def noun(self) -> str:
        return self.table.label.lower().removesuffix(" record")

    def __format__(self, style: str) -> str:
        pairs = [(self.table[name].label, value) for name, value in self.values.items()]
        if style == "prose":
            return ", ".join(f'"{label}" to "{value}"' for label, value in pairs)
        return "\n".join(f"- {label}: {value}" for label, value in pairs)


@dataclass(frozen=True)
class Brief:
    entry: Entry


def stage(scene: Scene, table: str) -> Brief:
    while True:
        entry = draw_entry(scene, table, scene.dice.randint(5, 17))
        if scene.may_ask(sorted(entry.values.items())):
            return Brief(entry)


def draw_entry(scene: Scene, table: str, size: int, having: Sequence[Field] = (), but: str = "") -> Entry:
    """The values come from a record that is already there, so that they are plausible together."""
    declared = scene.world.tables[table]
    fitting = where(table, *(_is_set(field) for field in having))
    while True:
        model = {**scene.pick(fitting).fields, **_identity(scene, table)}
        filled = [
            field
            for name, field in declared.fields.items()
            if field.editable and name != but and model[name] not in ("", show(field, field.default))
        ]
        if len(chosen := _choose(scene, filled, having, size)) >= 5:
            return Entry(declared, {field.name: model[field.name] for field in chosen})


def _is_set(field: Field) -> Condition:
    return (
        Condition(field.name, Op.IS, "Yes")
        if field.kind is Kind.BOOLEAN
        else Condition(field.name, Op.FILLED)
    )


def _identity(scene: Scene, table: str) -> dict[str, str]:
    """New values for the fields that tell one record from another."""
    codes = {
        name: scene.unused(table, name, pattern)
        for name, pattern in _CODES.get(table, {}).items()
        if name in scene.world.tables[table].fields
    }
    return codes | (vars(newcomer(scene.world, scene.dice)) if table == "user" else {})


def _choose(scene: Scene, fields: list[Field], having: Sequence[Field], wanted: int) -> list[Field]:
    """The fields that the form insists on, and others at random, in no particular order."""
    scene.dice.shuffle(fields)
    chosen = [
        field
        for field in fields
        if field in having or (field.mandatory and field.default is None and not field.when)
    ]
    for field in fields:
        # A conditional field comes with the one that it depends on.
        group = [field, *(other for other in fields if other.when and other.when[0] == field.name)]
        references = sum(other.kind is Kind.REFERENCE for other in chosen + group)
        if (
            not field.when
            and field not in chosen
            and len(chosen + group) <= wanted
            and references <= MAX_REFERENCES
        ):
            chosen += group
    scene.dice.shuffle(chosen)
    return chosen


def perform(desk: Desk, brief: Brief) -> None:
    desk.create(brief.entry.table.name, **brief.entry.values)


GOALS = (
    "Create a new {entry.noun} record with these values, and leave the other fields as they are.\n{entry}",
    "Please add one {entry.noun} record. Fill in only the following fields.\n{entry}",
    "We need a new {entry.noun} record. Set {entry:prose}. Keep the defaults for the rest, and submit it.",
)

TASKS = [
    atomic("create", table, partial(stage, table=table), perform, GOALS, gaps.VALUES) for table in TABLES
]
