"""The verbs of office work. A task's procedure is written once, against these, and runs on every desk."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Protocol, TypeVar

from compbench.work.answers import Selection, read_number
from compbench.world.charts import Mark
from compbench.world.query import Query

T = TypeVar("T")

Reply = str | int | Decimal | date | Selection


@dataclass(frozen=True)
class Record:
    """A record as the pages show it: its name, and the text of the fields that were read."""

    table: str
    name: str
    fields: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __getitem__(self, name: str) -> str:
        return self.fields[name]

    def number(self, name: str) -> Decimal:
        (number,) = read_number(self[name])
        return number

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Booking:
    change: Record
    start: datetime
    end: datetime
    rank: int = 0
    """No booking comes after one of a higher number."""


@dataclass(frozen=True)
class Window:
    opens: datetime
    closes: datetime


class Blocked(Exception):
    """The work cannot be done. The message is the report, which names what blocks it."""


class Desk(Protocol):
    """A value may be text as a clerk would type it, a number, a date, a boolean or a record.

    A verb raises `Blocked` if it is asked for a field, an option or a record that is not there.
    """

    def find(self, query: Query, *fields: str) -> list[Record]:
        """The selected records in the list's order, with those fields read."""

    def read(self, record: Record, *fields: str) -> Record:
        """One record, with those fields read from its form."""

    def read_notes(self, record: Record) -> list[str]:
        """Its work notes, oldest first."""

    def read_attachment(self, record: Record, name: str) -> str: ...

    def show_list(self, query: Query) -> None:
        """Leave a list filtered and sorted as the query says."""

    def open_module(self, path: str) -> None:
        """Leave the page that an entry of the menu leads to on screen."""

    def impersonate(self, user: Record) -> None: ...

    def create(self, table: str, /, **values: object) -> Record: ...

    def update(self, record: Record, /, **values: object) -> None: ...

    def delete(self, record: Record) -> None: ...

    def annotate(self, record: Record, text: str) -> None:
        """Add a work note. Any note that contains the text, and no rival to a code, is as good."""

    def mark_duplicate(self, problem: Record, original: Record) -> None: ...

    def schedule(self, bookings: Sequence[Booking], window: Window, largest_gap: int | None) -> None:
        """Set the times of changes. Any others are as good that keep each change's length and rank,
        lie in the window, do not overlap, and leave no more minutes than that between neighbours."""

    def order(self, item: str, quantity: int, options: Mapping[str, object], /, **delivery: object) -> None:
        """Place one order. Options that are not given keep their defaults."""

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        """A report's marks, read on its own page or on a dashboard."""

    def read_article(self, question: str, title: str) -> str:
        """The text of the published article of that title, found by searching for the question."""

    def conclude(self, finding: str) -> None:
        """Say what follows from what has been read. It changes nothing, and goes into the oracle's notes."""

    def answer(self, value: Reply) -> None: ...

    def any_of(self, candidates: Sequence[T], do: Callable[[T], None]) -> None:
        """Do something with one candidate, where any would be right.

        The records that it changes must exist already, and nothing else in the procedure may change them.
        """
