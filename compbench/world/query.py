"""Filters and sort orders, and their spelling in a URL."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from urllib.parse import parse_qsl, urlencode

from compbench.world.tables import Field, Kind, Table
from compbench.world.values import spell

MAX_CONDITIONS = 20
MAX_SORTS = 3


class BadQuery(ValueError):
    """A filter or sort order that cannot be run. The message says why."""


class Op(StrEnum):
    IS = "is"
    IS_NOT = "not"
    CONTAINS = "has"
    LACKS = "lacks"
    STARTS = "starts"
    BELOW = "lt"
    ABOVE = "gt"
    AT_MOST = "le"
    AT_LEAST = "ge"
    EMPTY = "empty"
    FILLED = "filled"


_EQUALITY = {Op.IS: "is", Op.IS_NOT: "is not"}
_PRESENCE = {Op.EMPTY: "is empty", Op.FILLED: "is not empty"}
_WORDS = {Op.CONTAINS: "contains", Op.LACKS: "does not contain", Op.STARTS: "starts with"}
_BOUNDS = (Op.BELOW, Op.ABOVE, Op.AT_MOST, Op.AT_LEAST)
_SIZE = dict(zip(_BOUNDS, ("is less than", "is more than", "is at most", "is at least"), strict=True))
_TIME = dict(zip(_BOUNDS, ("is before", "is after", "is on or before", "is on or after"), strict=True))

TEXTUAL = (*_EQUALITY, *_PRESENCE)

SIGNS = _EQUALITY | _WORDS | _PRESENCE | {Op.BELOW: "<", Op.ABOVE: ">", Op.AT_MOST: "<=", Op.AT_LEAST: ">="}
"""The operators as tools spell them, which is the same for every kind of field."""

OPERATORS: Mapping[Kind, Mapping[Op, str]] = {
    Kind.TEXT: _EQUALITY | _WORDS | _PRESENCE,
    Kind.PARAGRAPH: _WORDS | _PRESENCE,
    Kind.CHOICE: _EQUALITY | _PRESENCE,
    Kind.BOOLEAN: {Op.IS: "is"},
    Kind.INTEGER: _EQUALITY | _SIZE | _PRESENCE,
    Kind.MONEY: _EQUALITY | _SIZE | _PRESENCE,
    Kind.DATE: _EQUALITY | _TIME | _PRESENCE,
    Kind.MOMENT: _EQUALITY | _TIME | _PRESENCE,
    Kind.REFERENCE: _EQUALITY | _WORDS | _PRESENCE,
}


@dataclass(frozen=True)
class Condition:
    field: str
    op: Op
    value: str = ""

    @property
    def needs_value(self) -> bool:
        return self.op not in _PRESENCE

    def holds_for(self, text: str) -> bool:
        """For a value as the pages show it. Only the operators in TEXTUAL can be tested so."""
        if self.op not in TEXTUAL:
            raise ValueError(f"“{self.op}” can be tested only in the database.")
        return (text.casefold() == self.value.casefold()) == (self.op in (Op.IS, Op.EMPTY))

    def words(self, table: Table) -> str:
        field = table[self.field]
        said = f"{field.label} {OPERATORS[field.kind][self.op]}"
        return f'{said} "{self.value}"' if self.needs_value else said


@dataclass(frozen=True)
class Sort:
    field: str
    descending: bool = False

    def words(self, table: Table) -> str:
        return f"{table[self.field].label} ({'descending' if self.descending else 'ascending'})"

    def __str__(self) -> str:
        return "-" * self.descending + self.field


@dataclass(frozen=True)
class Query:
    table: str
    groups: tuple[tuple[Condition, ...], ...] = ()
    """A row is selected if it meets every condition of any one group."""
    order: tuple[Sort, ...] = ()
    column_search: tuple[tuple[str, str], ...] = ()
    search: str = ""

    @property
    def filtered(self) -> bool:
        return bool(self.groups or self.column_search or self.search)

    def words(self, table: Table) -> str:
        """The filter and searches, as a sentence."""
        groups = [" and ".join(condition.words(table) for condition in group) for group in self.groups]
        mixed = len(self.groups) > 1 and any(len(group) > 1 for group in self.groups)
        parts = [" or ".join(f"({group})" if mixed else group for group in groups)] if groups else []
        parts += [f'{table[field].label} matches "{text}"' for field, text in self.column_search]
        return "; ".join(parts + ([f'search for "{self.search}"'] if self.search else []))

    def narrowed(self, *conditions: Condition) -> "Query":
        return replace(self, groups=tuple((*group, *conditions) for group in self.groups or ((),)))

    def without(self, field: str, *values: str) -> "Query":
        return self.narrowed(*(Condition(field, Op.IS_NOT, value) for value in values))

    def parameters(self) -> list[tuple[str, str]]:
        conditions = [
            ("or" if g and not c else "where", f"{condition.field}.{condition.op}.{condition.value}")
            for g, group in enumerate(self.groups)
            for c, condition in enumerate(group)
        ]
        order = [("sort", str(sort)) for sort in self.order]
        columns = [(f"in.{field}", text) for field, text in self.column_search]
        return conditions + order + columns + ([("q", self.search)] if self.search else [])

    def __str__(self) -> str:
        return urlencode(self.parameters())


def where(table: str, *conditions: Condition, **equal: object) -> Query:
    """The rows that meet all the conditions. A value of None asks for an empty field."""
    conditions += tuple(
        Condition(field, Op.EMPTY) if value is None else Condition(field, Op.IS, spell(value))
        for field, value in equal.items()
    )
    return Query(table, (conditions,) if conditions else ())


def read_query(table: Table, parameters: Iterable[tuple[str, str]] | str) -> Query:
    groups: list[list[Condition]] = []
    order: list[Sort] = []
    columns: dict[str, str] = {}
    search = ""
    for key, text in parse_qsl(parameters) if isinstance(parameters, str) else parameters:
        if key in ("where", "or"):
            if key == "or" or not groups:
                groups.append([])
            groups[-1].append(_read_condition(table, text))
        elif key == "sort":
            order.append(Sort(field_of(table, text.removeprefix("-")).name, text.startswith("-")))
        elif key.startswith("in."):
            columns[field_of(table, key.removeprefix("in.")).name] = text.strip()
        elif key == "q":
            search = text.strip()
        else:
            raise BadQuery(f"A list has no setting called “{key}”.")
    if sum(map(len, groups)) > MAX_CONDITIONS:
        raise BadQuery(f"A filter has at most {MAX_CONDITIONS} conditions.")
    if len(order) > MAX_SORTS:
        raise BadQuery(f"A list is sorted by at most {MAX_SORTS} fields.")
    searched = tuple((field, text) for field, text in columns.items() if text)
    return Query(table.name, tuple(map(tuple, groups)), tuple(order), searched, search)


def _read_condition(table: Table, text: str) -> Condition:
    name, _, rest = text.partition(".")
    op, _, value = rest.partition(".")
    field = field_of(table, name)
    if op not in OPERATORS[field.kind]:
        raise BadQuery(f"{field.label} has no operator called “{op}”.")
    return Condition(name, Op(op), "" if op in _PRESENCE else value.strip())


def field_of(table: Table, name: str) -> Field:
    if name not in table.fields:
        raise BadQuery(f"There is no field called “{name}” in {table.plural}.")
    return table[name]
