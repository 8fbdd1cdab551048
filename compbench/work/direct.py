"""The direct desk works on the database itself. What it leaves behind is the expected result."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import TypeVar

from compbench.app.session import Session
from compbench.work import obstacles
from compbench.work.answers import AnswerKind, Selection
from compbench.work.desk import Booking, Record, Reply, Window
from compbench.work.ending import Ending
from compbench.work.expectation import (
    ActingUser,
    Answer,
    AnyOf,
    Filter,
    Made,
    Note,
    Page,
    Requirement,
    Schedule,
    Slot,
    Sorting,
    Write,
    records_of,
)
from compbench.work.harmless import significant
from compbench.work.naming import Vocabulary
from compbench.work.outcome import ListState, Outcome
from compbench.world import duplicates, orders
from compbench.world.changes import changes
from compbench.world.charts import Mark, chart
from compbench.world.query import Query, where
from compbench.world.records import NotFound, World
from compbench.world.schema import Row
from compbench.world.selection import select
from compbench.world.values import spelt

T = TypeVar("T")

_FORMS: Mapping[type, AnswerKind] = {str: "text", date: "date", Selection: "selection"}


def as_record(world: World, table: str, row: Row, fields: Sequence[str] = ()) -> Record:
    declared = world.tables[table]
    return Record(
        table, world.name(table, row), {name: world.show(declared[name], row[name]) for name in fields}
    )


def _the(name: str, rows: Sequence[Row]) -> Row:
    if len(rows) != 1:
        raise NotFound(f"There should be one “{name}”, and there are {len(rows)}.")
    return rows[0]


class DirectDesk:
    def __init__(self, original: World) -> None:
        self.original = original
        self.session = Session.begin(original)
        self.ending = Ending(kind="done")
        self.vocabulary = Vocabulary()
        self._asked: list[Requirement] = []
        """The requirements that the changed records do not tell."""

    @property
    def world(self) -> World:
        return self.session.world

    def find(self, query: Query, *fields: str) -> list[Record]:
        return [as_record(self.world, query.table, row, fields) for row in select(self.world, query)]

    def read(self, record: Record, *fields: str) -> Record:
        return as_record(self.world, record.table, self.world.named(record.table, record.name), fields)

    def read_notes(self, record: Record) -> list[str]:
        return [note["text"] for note in self.world.entries("note", record.table, self._id(record))]

    def read_attachment(self, record: Record, name: str) -> str:
        files = self.world.entries("attachment", record.table, self._id(record))
        return str(_the(name, [file for file in files if file["name"] == name])["content"])

    def show_list(self, query: Query) -> None:
        self.session.see(f"/{query.table}?{query}")
        self._require(obstacles.of_query(self.world, query))
        self.session.lists[query.table] = query
        shown = ListState.of(self.world, query)
        if shown.rows is not None:
            self._asked.append(Filter(table=query.table, filter=shown.filter, rows=shown.rows))
        if shown.order:
            self._asked.append(Sorting(table=query.table, order=shown.order))

    def open_module(self, path: str) -> None:
        self.session.see(path)
        self._asked.append(Page(address=path))

    def impersonate(self, user: Record) -> None:
        self.session.impersonate(self._id(user))
        self._asked.append(ActingUser(name=user.name))

    def create(self, table: str, /, **values: object) -> Record:
        self.session.see(f"/{table}/new")
        self._require(obstacles.of_record(self.world, table, spelt(values)))
        return as_record(self.world, table, self.world.create(table, spelt(values)))

    def update(self, record: Record, /, **values: object) -> None:
        self.world.update(record.table, self._id(record), spelt(values))

    def delete(self, record: Record) -> None:
        self.world.delete(record.table, self._id(record))

    def annotate(self, record: Record, text: str) -> None:
        self.world.annotate(record.table, self._id(record), text)
        self._asked.append(Note(table=record.table, id=self._id(record), name=record.name, text=text))

    def mark_duplicate(self, problem: Record, original: Record) -> None:
        duplicates.mark(self.world, self._id(problem), original.name)

    def schedule(self, bookings: Sequence[Booking], window: Window, largest_gap: int | None) -> None:
        slots = []
        for booking in bookings:
            row, minutes = (
                self.world.named("change", booking.change.name),
                (booking.end - booking.start) // timedelta(minutes=1),
            )
            before = {"start": row["start"] or "", "end": row["end"] or ""}
            slots.append(Slot(id=row["id"], name=row["number"], minutes=minutes, rank=booking.rank, **before))
            self.update(booking.change, start=booking.start, end=booking.end)
        self._asked.append(
            Schedule(slots=tuple(slots), opens=window.opens, closes=window.closes, largest_gap=largest_gap)
        )

    def order(self, item: str, quantity: int, options: Mapping[str, object], /, **delivery: object) -> None:
        row = self.world.named("catalog_item", item)
        self.session.see(f"/catalog/{row['id']}")
        self._require(obstacles.of_order(self.world, item, spelt(options), spelt(delivery)))
        line = orders.configure(self.world, row, spelt({**options, "quantity": quantity}))
        orders.place(self.world, [line], spelt(delivery))

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        placed = {"dashboard": dashboard} if dashboard else {}
        report = _the(title, select(self.world, where("report", title=title, **placed)))
        return chart(self.world, report).marks

    def read_article(self, question: str, title: str) -> str:
        article = _the(title, select(self.world, where("article", title=title, state="Published")))
        return str(article["body"])

    def conclude(self, finding: str) -> None:
        """Only a trace has a use for it."""

    def answer(self, value: Reply) -> None:
        self.ending = Ending(kind="answer", text=str(value))
        self._asked.append(Answer(form=_FORMS.get(type(value), "number"), value=str(value)))

    def any_of(self, candidates: Sequence[T], do: Callable[[T], None]) -> None:
        """Each candidate is rehearsed to learn what it would leave, and the first is then done."""
        if not candidates:
            raise NotFound("There is nothing to choose from.")
        if len(candidates) == 1:
            do(candidates[0])
            return
        session, asked, options = self.session, self._asked, []
        for candidate in candidates:
            with session.world.rehearsal() as trial:
                self.session, self._asked = Session(trial), []
                do(candidate)
                options.append(self.requirements())
        self.session = session
        do(candidates[0])
        self._asked = [*asked, AnyOf.model_validate({"options": options})]

    def refuse(self, obstructed: obstacles.Obstructed, untold: bool) -> None:
        self.ending = Ending(kind="infeasible", text=str(obstructed))
        self._asked = [obstructed.obstacle.model_copy(update={"untold": untold})]

    def outcome(self) -> Outcome:
        return Outcome.of(self.session, self.original, self.ending)

    def requirements(self) -> tuple[Requirement, ...]:
        """What anyone else must leave behind to have done the same work."""
        return (*self._writes(), *self._asked)

    def _require(self, needs: obstacles.Needs) -> None:
        self.vocabulary += needs.vocabulary
        needs.require()

    def _id(self, record: Record) -> int:
        return int(self.world.named(record.table, record.name)["id"])

    def _writes(self) -> Iterator[Write]:
        open_ended = {
            key for asked in self._asked if isinstance(asked, AnyOf | Schedule) for key in records_of(asked)
        }
        noted = {key for asked in self._asked for key in records_of(asked)}
        done = significant(changes(self.world, self.original), noted)
        made = {(c.table, c.name): Made(table=c.table, id=c.id) for c in done if c.deed == "insert"}
        for change in done:
            table = self.world.tables[change.table]
            values = {
                name: made.get((table[name].target, text), text)
                for name, text in change.after.items()
                if not table[name].serial
            }
            linked = [
                text for name, text in change.after.items() if text and table[name].target == table.name
            ]
            defaults = tuple(
                name
                for name, text in values.items()
                if change.deed == "insert" and text == self.world.show(table[name], table[name].default)
            )
            if (change.table, change.id) not in open_ended:
                yield Write(
                    table=change.table,
                    id=change.id,
                    deed=change.deed,
                    name=change.name,
                    values=values,
                    linked=tuple(self._id(Record(table.name, name)) for name in linked if table.journal),
                    defaults=defaults,
                )
