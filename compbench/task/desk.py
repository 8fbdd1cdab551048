"""The verbs of office work. A task's procedure is written once, against these, and runs on every desk."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, TypeVar

from compbench.grading.answers import Selection
from compbench.world.actions import Action
from compbench.world.charts import Mark
from compbench.world.query import Query
from compbench.world.records import Record

T = TypeVar("T")

Reply = str | int | Decimal | date | Selection


@dataclass(frozen=True)
class Booking:
    record: Record
    start: datetime
    end: datetime
    rank: int = 0
    """No booking comes after one of a higher number."""

    @property
    def minutes(self) -> int:
        return (self.end - self.start) // timedelta(minutes=1)


@dataclass(frozen=True)
class Window:
    opens: datetime
    closes: datetime


class Blocked(Exception):
    """The work cannot be done. The message is the report, which names what blocks it."""


class Desk(ABC):
    """A value may be text as a clerk would type it, a number, a date, a boolean or a record.

    A verb raises `Blocked` if it is asked for a field, an option or a record that is not there.
    """

    def __init__(self, actions: Mapping[str, Action]) -> None:
        self.actions = actions

    @abstractmethod
    def find(self, query: Query, *fields: str) -> list[Record]:
        """The selected records in the list's order, with those fields read."""

    @abstractmethod
    def read(self, record: Record, *fields: str) -> Record:
        """One record, with those fields read from its form."""

    @abstractmethod
    def read_notes(self, record: Record) -> list[str]:
        """Its work notes, oldest first."""

    @abstractmethod
    def read_attachment(self, record: Record, name: str) -> str: ...

    @abstractmethod
    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        """A report's marks, read on its own page or on a dashboard."""

    @abstractmethod
    def read_article(self, question: str, title: str) -> str:
        """The text of the published article of that title, found by searching for the question."""

    @abstractmethod
    def show_list(self, query: Query) -> None:
        """Leave a list filtered and sorted as the query says."""

    @abstractmethod
    def open_module(self, path: str) -> None:
        """Leave the page that an entry of the menu leads to on screen."""

    @abstractmethod
    def impersonate(self, user: Record) -> None: ...

    @abstractmethod
    def create(self, table: str, /, **values: object) -> Record: ...

    @abstractmethod
    def update(self, record: Record, /, **values: object) -> None: ...

    @abstractmethod
    def delete(self, record: Record) -> None: ...

    @abstractmethod
    def annotate(self, record: Record, text: str) -> None:
        """Add a work note. Any note that contains the text, and no rival to a code, is as good."""

    @abstractmethod
    def act(self, record: Record, action: str, /, **arguments: object) -> None:
        """Do one of the domains' actions. Arguments that are not given keep their defaults."""

    @abstractmethod
    def answer(self, value: Reply) -> None: ...

    def schedule(self, bookings: Sequence[Booking], window: Window, largest_gap: int | None) -> None:
        """Set the `start` and `end` of records. Any others are as good that keep each one's length and rank,
        lie in the window, do not overlap, and leave no more minutes than that between neighbours."""
        for booking in bookings:
            self.update(booking.record, start=booking.start, end=booking.end)

    def conclude(self, finding: str) -> None:  # noqa: B027
        """Say what follows from what has been read. It changes nothing, and goes into the oracle's notes."""

    def any_of(self, candidates: Sequence[T], do: Callable[[T], None]) -> None:
        """Do something with one candidate, where any would be right.

        The records that it changes must exist already, and nothing else in the procedure may change them.
        """
        do(candidates[0])

    def __getattr__(self, name: str) -> Callable[..., None]:
        """Each action is a verb too. It takes the record or its name, and then the arguments."""
        if name not in vars(self).get("actions", ()):
            raise AttributeError(f"{name!r} is no verb of a desk, and no action of the task's domains.")
        action = self.actions[name]

        def verb(record: object = None, /, *given: Any, **named: Any) -> None:
            record = record or named.pop(action.table if action.table in named else action.subject)
            named |= {it.name: value for it, value in zip(action.arguments[: len(given)], given, strict=True)}
            for group in action.groups:
                named |= named.pop(group.name, {})
            self.act(Record(action.table, str(record)), name, **named)

        return verb
