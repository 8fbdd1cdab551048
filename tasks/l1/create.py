"""Create a record with 5 to 17 given values, spread over the form's tabs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from compbench.authoring import Condition, Desk, Field, Kind, Op, Scene, Table, atomic, where
from compbench.domains.office import ASSET_TAG, BADGE, EMPLOYEE_NUMBER, SERIAL_NUMBER, newcomer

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
    declared = scene.tables[table]
    fitting = where(table, *(_is_set(field) for field in having))
    editable = [field for field in declared.fields.values() if field.editable and field.name != but]
    while True:
        model = {**scene.pick(fitting).fields, **_identity(scene, table)}
        unusual = [f for f in editable if model[f.name] not in ("", scene.world.show(f, f.default))]
        if len(chosen := _choose(scene, unusual, having, size)) >= 5:
            return Entry(declared, {field.name: model[field.name] for field in chosen})


def _is_set(field: Field) -> Condition:
    if field.kind is Kind.BOOLEAN:
        return Condition(field.name, Op.IS, "Yes")
    return Condition(field.name, Op.FILLED)


def _identity(scene: Scene, table: str) -> dict[str, str]:
    """New values for the fields that tell one record from another."""
    patterns, fields = _CODES.get(table, {}), scene.tables[table].fields
    codes = {name: scene.unused(table, name, pattern) for name, pattern in patterns.items() if name in fields}
    return codes | (vars(newcomer(scene)) if table == "user" else {})


def _choose(scene: Scene, fields: list[Field], having: Sequence[Field], wanted: int) -> list[Field]:
    """The fields that the form insists on, and others at random, in no particular order."""
    scene.dice.shuffle(fields)
    chosen = [f for f in fields if f in having or (f.mandatory and f.default is None and not f.when)]
    for field in fields:
        # A conditional field comes with the one that it depends on.
        group = [field, *(other for other in fields if other.when and other.when[0] == field.name)]
        references = sum(other.kind is Kind.REFERENCE for other in chosen + group)
        fits = len(chosen + group) <= wanted and references <= MAX_REFERENCES
        if fits and not field.when and field not in chosen:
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

TASKS = [atomic("create", name, partial(stage, table=name), perform, GOALS, gaps.VALUES) for name in TABLES]
