"""What an instance requires, as data, so that a stored run can be regraded without staging it again."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from compbench.work.answers import AnswerKind
from compbench.world.changes import Deed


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
    """A list was last shown in this order."""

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


Requirement = Annotated[Write | Answer | Filter | Sorting | Page | ActingUser, Field(discriminator="kind")]


class Expectation(BaseModel, frozen=True):
    requirements: tuple[Requirement, ...] = Field(min_length=1)
    tolerated: tuple[tuple[str, int], ...] = ()
    """Records that may be updated or not, such as the ticket of a task that is given as explicit steps."""
