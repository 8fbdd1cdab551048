"""The desk whose verbs are carried out in the browser."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from compbench.work.desk import Booking, Record, Reply, Window
from compbench.world.charts import Mark
from compbench.world.query import Query
from compbench.world.values import spelt

from . import catalog, charts, forms, impersonation, knowledge, lists, navigation
from .clerk import Clerk

T = TypeVar("T")


class BrowserDesk:
    def __init__(self, clerk: Clerk) -> None:
        self._clerk = clerk
        self._tables = clerk.company.tables
        self.last_word = "DONE"

    def find(self, query: Query, *fields: str) -> list[Record]:
        lists.show(self._clerk, query)
        return list(lists.read(self._clerk, self._tables[query.table], fields))

    def show_list(self, query: Query) -> None:
        lists.show(self._clerk, query)

    def open_module(self, path: str) -> None:
        navigation.open_module(self._clerk, path)

    def impersonate(self, user: Record) -> None:
        impersonation.impersonate(self._clerk, user.name)

    def create(self, table: str, /, **values: object) -> Record:
        return forms.create(self._clerk, self._tables[table], spelt(values))

    def update(self, record: Record, /, **values: object) -> None:
        forms.update(self._clerk, record, spelt(values))

    def delete(self, record: Record) -> None:
        forms.delete(self._clerk, record)

    def annotate(self, record: Record, text: str) -> None:
        forms.annotate(self._clerk, record, text)

    def mark_duplicate(self, problem: Record, original: Record) -> None:
        forms.mark_duplicate(self._clerk, problem, original)

    def schedule(self, bookings: Sequence[Booking], window: Window, largest_gap: int | None) -> None:
        for booking in bookings:
            self.update(booking.change, start=booking.start, end=booking.end)

    def order(self, item: str, quantity: int, options: Mapping[str, object], /, **delivery: object) -> None:
        catalog.order(self._clerk, item, quantity, spelt(options), spelt(delivery))

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        return charts.read_chart(self._clerk, title, dashboard)

    def read_article(self, question: str, title: str) -> str:
        return knowledge.read_article(self._clerk, question, title)

    def answer(self, value: Reply) -> None:
        self.last_word = f"ANSWER: {value}"

    def any_of(self, candidates: Sequence[T], do: Callable[[T], None]) -> None:
        do(candidates[0])
