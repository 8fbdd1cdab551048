"""How tables are declared. Lists, forms, filters and the grader all work from these declarations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property, partial
from typing import Any, NoReturn, TypedDict, TypeVar, Unpack

T = TypeVar("T")

# As stored: dates are ISO text, money is cents, and a reference is the other record's id.
Value = str | int | None
Row = Mapping[str, Any]


class Undeclared(KeyError):
    """A table, field or action that no domain of the world has."""

    def __str__(self) -> str:
        return str(self.args[0])


class ByName(dict[str, T]):
    """Declarations by name. `kind` says what they are, in the message about one that is not among them."""

    def __init__(self, kind: str, named: Iterable[tuple[str, T]]) -> None:
        super().__init__(named)
        self.kind = kind

    def __missing__(self, name: str) -> NoReturn:
        near = ", ".join(get_close_matches(name, self, n=8, cutoff=0))
        raise Undeclared(f"{name!r} is no {self.kind}. The nearest are: {near or 'none'}.")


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
    main: Sequence[Field]
    """The fields above the tabs."""
    tabs: Mapping[str, Sequence[Field]] = field(default_factory=dict)
    columns: Sequence[str] = ()
    """What the list shows by default. If none are named, it shows the title and the first fields."""
    title: str = "number"
    """The field that names a record."""
    qualifier: str = ""
    """A unique field that tells records of the same title apart."""
    details: Sequence[str] = ()
    """The fields that searches look in and show beside the title."""
    optional: Sequence[str] = ()
    """The only fields that a company may leave out. Tasks and pages can count on all the others."""
    listed_under: Sequence[str] = ()
    """References. The form of a record that one refers to lists the records that do."""
    about: str = ""
    """A text field that holds the name of a record of any table. That record's form lists those about it."""
    indexed: Sequence[str] = ()
    """Fields by which a table that may grow long is often filtered."""
    check: Callable[[Row], Mapping[str, str]] | None = None
    """A rule across fields, giving a complaint for each field that breaks it."""
    void: tuple[str, str] | None = None
    """A new record with that value in that field counts for nothing, and goes with what it refers to."""
    adds_up: str = ""
    """A whole number. New records that differ in nothing else count as one, with the sum in this field."""

    def __post_init__(self) -> None:
        if not self.columns:
            others = [each.name for each in self.main if each.name != self.title]
            object.__setattr__(self, "columns", (self.title, *others[:7]))

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        placed = (each for group in (self.main, *self.tabs.values()) for each in group)
        return ByName(f"field of the table {self.name}", ((each.name, each) for each in placed))

    @property
    def brief_columns(self) -> Sequence[str]:
        """Those of a short list, such as one under a record."""
        return self.columns[:6]

    def __getitem__(self, name: str) -> Field:
        return self.fields[name]

    def tab_of(self, name: str) -> str | None:
        return next((tab for tab, fields in self.tabs.items() if self[name] in fields), None)


def _field(kind: Kind, /, name: str, **traits: Unpack[Traits]) -> Field:
    traits.setdefault("label", name.replace("_", " ").capitalize())
    return Field(name, kind, **traits)


text = partial(_field, Kind.TEXT)
paragraph = partial(_field, Kind.PARAGRAPH)
boolean = partial(_field, Kind.BOOLEAN, default=False)
integer = partial(_field, Kind.INTEGER)
money = partial(_field, Kind.MONEY)
day = partial(_field, Kind.DATE)
moment = partial(_field, Kind.MOMENT)


def choice(name: str, choices: Sequence[str], **traits: Unpack[Traits]) -> Field:
    return replace(_field(Kind.CHOICE, name, **traits), choices=tuple(choices))


def reference(name: str, target: str, **traits: Unpack[Traits]) -> Field:
    return replace(_field(Kind.REFERENCE, name, **traits), target=target)
