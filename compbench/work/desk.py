"""The verbs of office work. A task's procedure is written once, against these, and runs on every desk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Protocol

from compbench.world.charts import Mark
from compbench.world.query import Query

Reply = str | int | Decimal | date


@dataclass(frozen=True)
class Record:
    """A record as the pages show it: its name, and the text of the fields that were read."""

    table: str
    name: str
    fields: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __getitem__(self, name: str) -> str:
        return self.fields[name]

    def __str__(self) -> str:
        return self.name


class Desk(Protocol):
    """A value may be text as a clerk would type it, a number, a date, a boolean or a record."""

    def find(self, query: Query, *fields: str) -> list[Record]:
        """The selected records in the list's order, with those fields read."""

    def show_list(self, query: Query) -> None:
        """Leave a list filtered and sorted as the query says."""

    def open_module(self, path: str) -> None:
        """Leave the page that an entry of the menu leads to on screen."""

    def impersonate(self, user: Record) -> None: ...

    def create(self, table: str, /, **values: object) -> Record: ...

    def update(self, record: Record, /, **values: object) -> None: ...

    def order(self, item: str, quantity: int, options: Mapping[str, object], /, **delivery: object) -> None:
        """Place one order. Options that are not given keep their defaults."""

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        """A report's marks, read on its own page or on a dashboard."""

    def read_article(self, question: str, title: str) -> str:
        """The text of the published article of that title, found by searching for the question."""

    def answer(self, value: Reply) -> None: ...
