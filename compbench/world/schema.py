"""How tables are declared. Lists, forms, filters and the grader all work from these declarations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, TypedDict, Unpack

# As stored: dates are ISO text, money is cents, and a reference is the other record's id.
Value = str | int | None
Row = Mapping[str, Any]


class Kind(StrEnum):
    TEXT = "text"
    PARAGRAPH = "paragraph"
    CHOICE = "choice"
    BOOLEAN = "boolean"
    INTEGER = "integer"
    MONEY = "money"
    DATE = "date"
    MOMENT = "moment"
    REFERENCE = "reference"


class Traits(TypedDict, total=False):
    label: str
    mandatory: bool
    unique: bool
    default: Value
    locked: bool
    derive: Callable[[Row], Value]
    serial: bool
    when: tuple[str, Value]


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    label: str
    choices: tuple[str, ...] = ()
    target: str = ""
    mandatory: bool = False
    unique: bool = False
    default: Value = None
    locked: bool = False
    """Only the system writes it."""
    derive: Callable[[Row], Value] | None = None
    serial: bool = False
    """Its value depends on the order in which records were made, so the grader ignores it."""
    when: tuple[str, Value] | None = None
    """It exists only while that other field has that value."""

    @property
    def editable(self) -> bool:
        return not self.locked and self.derive is None

    def applies(self, row: Row) -> bool:
        return self.when is None or row.get(self.when[0]) == self.when[1]


@dataclass(frozen=True)
class Table:
    name: str
    label: str
    plural: str
    main: tuple[Field, ...]
    """The fields above the tabs."""
    tabs: Mapping[str, tuple[Field, ...]]
    columns: tuple[str, ...]
    """What the list shows by default."""
    title: str = "number"
    """The field that names a record."""
    qualifier: str = ""
    """A unique field that tells records of the same title apart."""
    details: tuple[str, ...] = ()
    """The fields that searches look in and show beside the title."""
    journal: bool = False
    """Whether records have work notes and attachments."""
    related: tuple[tuple[str, str], ...] = ()
    """The table and reference field of each list under the form."""
    check: Callable[[Row], Mapping[str, str]] | None = None
    """A rule across fields, giving a complaint for each field that breaks it."""
    void: tuple[str, Value] | None = None
    """A new record with that value in that field counts for nothing, and goes with what it refers to."""

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        return {field.name: field for group in (self.main, *self.tabs.values()) for field in group}

    def __getitem__(self, name: str) -> Field:
        return self.fields[name]

    def tab_of(self, name: str) -> str | None:
        return next((tab for tab, fields in self.tabs.items() if self[name] in fields), None)


def _field(name: str, kind: Kind, traits: Traits, **more: Any) -> Field:
    return Field(name, kind, **{"label": name.replace("_", " ").capitalize(), **traits, **more})


def text(name: str, **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.TEXT, traits)


def paragraph(name: str, **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.PARAGRAPH, traits)


def choice(name: str, choices: tuple[str, ...], **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.CHOICE, traits, choices=choices)


def boolean(name: str, **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.BOOLEAN, {"default": False, **traits})


def integer(name: str, **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.INTEGER, traits)


def money(name: str, **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.MONEY, traits)


def day(name: str, **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.DATE, traits)


def moment(name: str, **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.MOMENT, traits)


def reference(name: str, target: str, **traits: Unpack[Traits]) -> Field:
    return _field(name, Kind.REFERENCE, traits, target=target)
