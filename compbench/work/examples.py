"""Worked examples, and the scripted desk that runs a procedure on one. No world and no seed is involved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any, TypeVar

from compbench.work.answers import Selection
from compbench.work.claims import alternatives, line
from compbench.work.desk import Booking, Record, Reply, Window
from compbench.world.charts import Mark
from compbench.world.query import Condition, Op, Query
from compbench.world.values import spell

T = TypeVar("T")


@dataclass(frozen=True)
class Example:
    brief: Any
    result: str
    """What the procedure must do, as `ScriptedDesk` writes it. Lines may come in any order. Within a line,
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


@dataclass
class ScriptedDesk:
    """Shows what an example has, and writes down what is done. Its records never change."""

    example: Example
    done: list[str] = field(default_factory=list)

    def find(self, query: Query, *fields: str) -> list[Record]:
        if query.order or query.search or query.column_search:
            raise NotImplementedError("An example's records cannot be sorted or searched.")
        text = self.example.records[query.table].strip()
        header, *lines = ([cell.strip() for cell in each.split("|")] for each in text.splitlines())
        rows = {cells[0]: dict(zip(header, cells, strict=True)) for cells in lines}
        return [
            Record(query.table, name, {each: row[each] for each in fields})
            for name, row in rows.items()
            if any(all(_meets(row, condition) for condition in group) for group in query.groups or [()])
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
        groups = (sorted(f"{c.field} {c.op} {c.value}".strip() for c in group) for group in query.groups)
        self.done += [f"filter {query.table}: {' and '.join(group)}" for group in groups]
        if query.order:
            self.done.append(f"sort {query.table}: {', '.join(map(str, query.order))}")

    def open_module(self, path: str) -> None:
        self.done.append(f"open {path}")

    def impersonate(self, user: Record) -> None:
        self.done.append(f"impersonate {user}")

    def create(self, table: str, /, **values: object) -> Record:
        self.done.append(line("create", table, values))
        return Record(table, f"the new {table}")

    def update(self, record: Record, /, **values: object) -> None:
        self.done.append(line("update", record, values))

    def delete(self, record: Record) -> None:
        self.done.append(f"delete {record}")

    def annotate(self, record: Record, text: str) -> None:
        self.done.append(f"note {record}: {text}")

    def mark_duplicate(self, problem: Record, original: Record) -> None:
        self.done.append(f"mark {problem} as a duplicate of {original}")

    def schedule(self, bookings: Sequence[Booking], window: Window, largest_gap: int | None) -> None:
        """Only the terms are written down, since any times that meet them are as good."""
        ranks = groupby(sorted(bookings, key=lambda b: (b.rank, b.change.name)), key=lambda b: b.rank)
        lengths = ", then ".join(
            " and ".join(f"{b.change} for {(b.end - b.start) // timedelta(minutes=1)}" for b in rank)
            for _, rank in ranks
        )
        self.done += [f"schedule {lengths}", f"between {spell(window.opens)} and {spell(window.closes)}"]
        if largest_gap is not None:
            self.done.append(f"with gaps of at most {largest_gap}")

    def order(self, item: str, quantity: int, options: Mapping[str, object], /, **delivery: object) -> None:
        self.done.append(line("order", f"{quantity} {item}", {**options, **delivery}))

    def conclude(self, finding: str) -> None:
        """It is no part of the result."""

    def answer(self, value: Reply) -> None:
        self.done.append(answer_line(value))

    def any_of(self, candidates: Sequence[T], do: Callable[[T], None]) -> None:
        before, options = self.done, []
        for candidate in candidates:
            self.done = []
            do(candidate)
            options.append(self.done)
        self.done = before + alternatives(options)


def answer_line(value: object) -> str:
    """The same line for every order of a selection, and for a sum with or without its cents."""
    if isinstance(value, Selection):
        total = "" if value.total is None else f"; {value.total.normalize():f}"
        return f"answer {', '.join(sorted(value.names))}{total}"
    return f"answer {value.normalize():f}" if isinstance(value, Decimal) else f"answer {value}"


def _meets(row: Mapping[str, str], condition: Condition) -> bool:
    text = row[condition.field]
    match condition.op:
        case Op.IS | Op.EMPTY:
            return text == condition.value
        case Op.IS_NOT | Op.FILLED:
            return text != condition.value
    raise NotImplementedError(f"An example's records cannot be filtered by “{condition.op}”.")
