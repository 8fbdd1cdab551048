"""What an instance requires, as data, so that a stored run can be regraded without staging it again."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from compbench.work.answers import AnswerKind
from compbench.world.changes import Deed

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
    start: str
    end: str
    """With `start`, the change's times before the episode. They may be empty."""


class Schedule(BaseModel, frozen=True):
    """Some changes have times that meet these terms, whichever times those are."""

    kind: Literal["schedule"] = "schedule"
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


class Expectation(BaseModel, frozen=True):
    requirements: tuple[Requirement, ...] = Field(min_length=1)
    leeway: Leeway | None = None


def records_of(requirement: Requirement) -> set[tuple[str, int]]:
    """The table and id of each record that a requirement is about."""
    match requirement:
        case Write(table=table, id=id, linked=linked):
            return {(table, each) for each in (id, *linked)}
        case Note(table=table, id=id):
            return {(table, id)}
        case Schedule(slots=slots):
            return {("change", slot.id) for slot in slots}
        case AnyOf(options=options):
            return {key for option in options for part in option for key in records_of(part)}
    return set()
