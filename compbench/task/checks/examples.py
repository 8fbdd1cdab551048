"""Worked examples, and the desk that runs a procedure on one. No world and no seed is involved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeVar

from compbench.grading import expectation as e
from compbench.task.checks.notation import alternatives
from compbench.task.desk import Booking, Desk, Reply, Window
from compbench.task.direct_desk import answer_of
from compbench.world.actions import Action
from compbench.world.changes import Deed
from compbench.world.charts import Mark
from compbench.world.query import Query
from compbench.world.records import Record
from compbench.world.values import spelt


@dataclass(frozen=True)
class Example:
    brief: Any
    result: str
    """What the procedure must do, as notation.py spells it. Lines may come in any order. Within a line,
    " + " joins things that are all done, and " OR " the options of a choice."""
    records: Mapping[str, str] = field(default_factory=dict)
    """By table: a line of field names and a line for each record, with | between cells. Names come first."""
    charts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """By title: the count of each label."""
    articles: Mapping[str, str] = field(default_factory=dict)

    @property
    def lines(self) -> list[str]:
        choices = (" ".join(each.split()).split(" OR ") for each in self.result.strip().splitlines())
        return [each for options in choices for each in alternatives(o.split(" + ") for o in options)]


T = TypeVar("T")


class ExampleDesk(Desk):
    """Shows what an example has, which never changes, and keeps what is done as requirements without ids."""

    def __init__(self, actions: Mapping[str, Action], example: Example) -> None:
        super().__init__(actions)
        self.example, self.asked = example, list[e.Requirement]()

    def find(self, query: Query, *fields: str) -> list[Record]:
        if query.order or query.search or query.column_search:
            raise NotImplementedError("An example's records cannot be sorted or searched.")
        text = self.example.records[query.table].strip()
        header, *lines = ([cell.strip() for cell in each.split("|")] for each in text.splitlines())
        rows = {cells[0]: dict(zip(header, cells, strict=True)) for cells in lines}
        return [
            Record(query.table, name, {each: row[each] for each in fields})
            for name, row in rows.items()
            if any(all(c.holds_for(row[c.field]) for c in group) for group in query.groups or [()])
        ]

    def read(self, record: Record, *fields: str) -> Record:
        (found,) = (each for each in self.find(Query(record.table), *fields) if each == record)
        return found

    def read_notes(self, record: Record) -> list[str]:
        return self.example.articles[record.name].split("\n\n")

    def read_attachment(self, record: Record, name: str) -> str:
        return self.example.articles[name]

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        counts = self.example.charts[title]
        total = sum(counts.values())
        return [Mark(label, "", n, round(Decimal(100 * n) / total, 1)) for label, n in counts.items()]

    def read_article(self, question: str, title: str) -> str:
        return self.example.articles[title]

    def show_list(self, query: Query) -> None:
        for group in query.groups:
            words = " and ".join(sorted(f"{c.field} {c.op} {c.value}".strip() for c in group))
            self.asked.append(e.Filter(table=query.table, filter=words, rows=()))
        if query.order:
            self.asked.append(e.Sorting(table=query.table, order=tuple(map(str, query.order))))

    def open_module(self, path: str) -> None:
        self.asked.append(e.Page(address=path))

    def impersonate(self, user: Record) -> None:
        self.asked.append(e.ActingUser(name=user.name))

    def create(self, table: str, /, **values: object) -> Record:
        self._write(record := Record(table, f"the new {table}"), "insert", values)
        return record

    def update(self, record: Record, /, **values: object) -> None:
        self._write(record, "update", values)

    def delete(self, record: Record) -> None:
        self._write(record, "delete", {})

    def annotate(self, record: Record, text: str) -> None:
        self.asked.append(e.Note(table=record.table, id=0, name=record.name, text=text))

    def act(self, record: Record, action: str, /, **arguments: object) -> None:
        rest = {name: value for name, value in arguments.items() if name not in self.actions[action].phrased}
        self._write(record, "update", rest, self.actions[action].in_words(record, spelt(arguments)))

    def schedule(self, bookings: Sequence[Booking], window: Window, largest_gap: int | None) -> None:
        slots = (e.Slot(id=0, name=it.record.name, minutes=it.minutes, rank=it.rank) for it in bookings)
        self.asked.append(e.Schedule(table="", slots=tuple(slots), largest_gap=largest_gap, **vars(window)))

    def answer(self, value: Reply) -> None:
        self.asked.append(answer_of(value))

    def any_of(self, candidates: Sequence[T], do: Callable[[T], None]) -> None:
        before, options = self.asked, []
        for candidate in candidates:
            self.asked = []
            do(candidate)
            options.append(self.asked)
        self.asked = [*before, e.AnyOf.model_validate({"options": options})]

    def _write(self, record: Record, deed: Deed, values: Mapping[str, object], action: str = "") -> None:
        texts: dict[str, str | e.Made] = {**spelt(values)}
        write = e.Write(table=record.table, id=0, deed=deed, name=record.name, values=texts, action=action)
        self.asked.append(write)
