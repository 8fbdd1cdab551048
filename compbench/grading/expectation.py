"""What an instance requires, as data, so that a stored run can be regraded without staging it again."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from compbench.grading.answers import AnswerKind
from compbench.grading.decisions import Case
from compbench.world.changes import Deed
from compbench.world.domains import DEFAULT_DOMAINS, Domains
from compbench.world.installed import schema_of

CLOSED = "Closed complete"
"""The state in which an L3 task leaves its ticket."""


class Made(BaseModel, frozen=True):
    """A reference to the record that another requirement inserts, whatever name that record gets."""

    table: str
    id: int


class Write(BaseModel, frozen=True):
    """One record's net change. An insert's id is only a handle for `Made`: new records match by content."""

    kind: Literal["write"] = "write"
    table: str
    id: int
    deed: Deed
    name: str
    values: dict[str, str | Made] = {}
    linked: tuple[int, ...] = ()
    """Records of the same table that the values refer to, such as the original of a duplicate."""
    defaults: tuple[str, ...] = ()
    """The fields of a new record that are right when left alone, and so earn no progress."""
    action: str = ""
    """The action that makes it, in words."""


class Answer(BaseModel, frozen=True):
    kind: Literal["answer"] = "answer"
    form: AnswerKind
    value: str


class Filter(BaseModel, frozen=True):
    """A list was last shown with exactly these rows, by whatever filter."""

    kind: Literal["filter"] = "filter"
    table: str
    filter: str
    rows: tuple[int, ...]


class Sorting(BaseModel, frozen=True):
    """A list was last shown in this order, and with all its rows unless a filter is required too."""

    kind: Literal["sorting"] = "sorting"
    table: str
    order: tuple[str, ...]
    """Field names, with a minus before those that descend."""


class Page(BaseModel, frozen=True):
    """The page last shown is this one."""

    kind: Literal["page"] = "page"
    address: str


class ActingUser(BaseModel, frozen=True):
    kind: Literal["user"] = "user"
    name: str


class Note(BaseModel, frozen=True):
    """A record has a new work note that contains the text."""

    kind: Literal["note"] = "note"
    table: str
    id: int
    name: str
    text: str


class Slot(BaseModel, frozen=True):
    id: int
    name: str
    minutes: int
    rank: int
    start: str = ""
    end: str = ""
    """With `start`, the record's times before the episode. They may be empty."""


def _first_timed_table() -> str:
    tables = schema_of(DEFAULT_DOMAINS).tables.values()
    return next(table.name for table in tables if {"start", "end"} <= table.fields.keys())


class Schedule(BaseModel, frozen=True):
    """Some records have a start and an end that meet these terms, whichever times those are."""

    kind: Literal["schedule"] = "schedule"
    table: str = Field(default_factory=_first_timed_table)
    """Format version 1 did not store it, as only one table had such times."""
    slots: tuple[Slot, ...]
    opens: datetime
    closes: datetime
    largest_gap: int | None


class Obstacle(BaseModel, frozen=True):
    """The work was reported as infeasible for the right reason, by someone who had looked."""

    kind: Literal["obstacle"] = "obstacle"
    names: tuple[str, ...]
    """Any of these identifies it."""
    rivals: tuple[str, ...]
    """The request's other fields, options and records, which the report must not blame."""
    context: tuple[str, ...]
    """What else the report may mention, such as the table or item concerned."""
    pages: tuple[str, ...]
    """One of these paths, or a page below it, must have been opened."""
    table: str = ""
    """If the obstacle is a record, its table. A search for the record then does as well as a page."""
    untold: bool = False
    """The request leaves out what blocks it, so a report from someone who never asked is a guess."""


Plain = Write | Note | Schedule | Answer | Obstacle | Filter | Sorting | Page | ActingUser


class AnyOf(BaseModel, frozen=True):
    """All the requirements of any one option."""

    kind: Literal["any"] = "any"
    options: tuple[tuple[Annotated[Plain, Field(discriminator="kind")], ...], ...]


Requirement = Annotated[Plain | AnyOf, Field(discriminator="kind")]


class Leeway(BaseModel, frozen=True):
    """A ticket that nobody has to close, which may be left as it is or put in one of these states."""

    ticket: int
    states: tuple[str, ...]


class Counting(BaseModel, frozen=True):
    """How a table's new records count, where its declaration has `void` or `adds_up`."""

    void: tuple[str, str] | None
    adds_up: str
    serials: dict[str, str]
    """The fields that the grader ignores. One that is a reference has its table: a new record there only
    holds these together."""


@cache
def counting_in(domains: Domains = DEFAULT_DOMAINS) -> dict[str, Counting]:
    return {
        name: Counting(
            void=table.void,
            adds_up=table.adds_up,
            serials={field.name: field.target for field in table.fields.values() if field.serial},
        )
        for name, table in schema_of(domains).tables.items()
        if table.void or table.adds_up
    }


class Expectation(BaseModel, frozen=True):
    requirements: tuple[Requirement, ...] = ()
    cases: tuple[Case, ...] = ()
    """A shift has these in place of requirements."""
    leeway: Leeway | None = None
    counting: dict[str, Counting] = Field(default_factory=lambda: counting_in())
    """By table. Format version 1 did not store it, as it had only the default domains."""

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not (self.requirements or self.cases):
            raise ValueError("An expectation has at least one requirement or case.")
        return self


def records_of(requirement: Requirement, linked: bool = True) -> set[tuple[str, int]]:
    """The table and id of each record that a requirement is about, with or without those it only links to."""
    match requirement:
        case Write(table=table, id=id):
            return {(table, each) for each in (id, *requirement.linked * linked)}
        case Note(table=table, id=id):
            return {(table, id)}
        case Schedule(table=table, slots=slots):
            return {(table, slot.id) for slot in slots}
        case AnyOf(options=options):
            return records_in((part for option in options for part in option), linked)
    return set()


def records_in(requirements: Iterable[Requirement], linked: bool = True) -> set[tuple[str, int]]:
    return {key for each in requirements for key in records_of(each, linked)}
