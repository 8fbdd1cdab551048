"""The direct desk works on the database itself. What it leaves behind is the expected result."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import TypeVar

from compbench.app.session import Session
from compbench.grading import expectation as e
from compbench.grading import schedules
from compbench.grading.answers import AnswerKind, Selection
from compbench.grading.ending import Ending
from compbench.grading.harmless_changes import significant
from compbench.grading.obstacle_reports import Vocabulary
from compbench.grading.outcome import ListState, Outcome
from compbench.task import obstacles
from compbench.task.desk import Booking, Desk, Reply, Window
from compbench.world.changes import Change, changes
from compbench.world.charts import Mark, chart
from compbench.world.do_action import do_action
from compbench.world.query import Query, where
from compbench.world.records import Record, Records
from compbench.world.selection import select
from compbench.world.tables import Field, Row
from compbench.world.values import spelt
from compbench.world.world import NotFound, World

T = TypeVar("T")

_FORMS: Mapping[type, AnswerKind] = {str: "text", date: "date", Selection: "selection"}


def _the(name: str, rows: Sequence[Row]) -> Row:
    if len(rows) != 1:
        raise NotFound(f"There should be one “{name}”, and there are {len(rows)}.")
    return rows[0]


def answer_of(value: object) -> e.Answer:
    return e.Answer(form=_FORMS.get(type(value), "number"), value=str(value))


class DirectDesk(Desk):
    def __init__(self, original: World) -> None:
        super().__init__(original.company.declared.actions)
        self.original, self._clerk = original, original.company.declared.clerk
        self.session = Session.begin(original)
        self.ending = Ending(kind="done")
        self.vocabulary = Vocabulary()
        self.asked: list[e.Requirement] = []
        """The requirements that the changed records do not tell."""

    @property
    def world(self) -> World:
        return self.session.world

    def find(self, query: Query, *fields: str) -> list[Record]:
        return Records(self.world).find(query, *fields)

    def read(self, record: Record, *fields: str) -> Record:
        return Records(self.world).read(record, *fields)

    def read_notes(self, record: Record) -> list[str]:
        return [note["text"] for note in self.world.attached("note", record.table, self._id(record))]

    def read_attachment(self, record: Record, name: str) -> str:
        files = self.world.attached("attachment", record.table, self._id(record))
        return str(_the(name, [file for file in files if file["name"] == name])["content"])

    def show_list(self, query: Query) -> None:
        self.session.see(f"/{query.table}?{query}")
        self._require(obstacles.of_query(self.world, query))
        self.session.lists[query.table] = query
        shown = ListState.of(self.world, query)
        if shown.rows is not None:
            self.asked.append(e.Filter(table=query.table, filter=shown.filter, rows=shown.rows))
        if shown.order:
            self.asked.append(e.Sorting(table=query.table, order=shown.order))

    def open_module(self, path: str) -> None:
        self.session.see(path)
        self.asked.append(e.Page(address=path))

    def impersonate(self, user: Record) -> None:
        self.session.impersonate(self._id(user))
        self.asked.append(e.ActingUser(name=user.name))

    def create(self, table: str, /, **values: object) -> Record:
        self.session.see(f"/{table}/new")
        self._require(obstacles.of_fields(self.world, table, spelt(values).items()))
        return Records(self.world).create(table, **values)

    def update(self, record: Record, /, **values: object) -> None:
        Records(self.world).update(record, **values)

    def delete(self, record: Record) -> None:
        Records(self.world).delete(record)

    def annotate(self, record: Record, text: str) -> None:
        self.world.annotate(record.table, self._id(record), text)
        self.asked.append(e.Note(table=record.table, id=self._id(record), name=record.name, text=text))

    def act(self, record: Record, action: str, /, **arguments: object) -> None:
        declared, texts = self.actions[action], spelt(arguments)
        if record.table != declared.table:
            raise ValueError(f"{action} is done to a {declared.table}, and not to a {record.table}.")
        row = Records(self.world).row(record)
        self.session.see(f"{declared.home}/{row['id']}")
        self._require(obstacles.of_action(self.world, declared, row, texts))
        do_action(self.world, declared, row["id"], texts)

    def schedule(self, bookings: Sequence[Booking], window: Window, largest_gap: int | None) -> None:
        def slot(booking: Booking) -> e.Slot:
            record = self.read(booking.record, "start", "end")
            id, minutes = self._id(record), booking.minutes
            return e.Slot(id=id, name=record.name, minutes=minutes, rank=booking.rank, **record.fields)

        (table,), slots = {booking.record.table for booking in bookings}, tuple(map(slot, bookings))
        super().schedule(bookings, window, largest_gap)
        self.asked.append(e.Schedule(table=table, slots=slots, largest_gap=largest_gap, **vars(window)))

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        placed = {"dashboard": dashboard} if dashboard else {}
        report = _the(title, select(self.world, where("report", title=title, **placed)))
        return chart(self.world, report).marks

    def read_article(self, question: str, title: str) -> str:
        article = _the(title, select(self.world, where("article", title=title, state="Published")))
        return str(article["body"])

    def answer(self, value: Reply) -> None:
        self.ending = Ending(kind="answer", text=str(value))
        self.asked.append(answer_of(value))

    def any_of(self, candidates: Sequence[T], do: Callable[[T], None]) -> None:
        """Each candidate is rehearsed to learn what it would leave, and the first is then done."""
        if not candidates:
            raise NotFound("There is nothing to choose from.")
        if len(candidates) == 1:
            do(candidates[0])
            return
        session, asked, options = self.session, self.asked, []
        for candidate in candidates:
            with session.world.rehearsal() as trial:
                self.session, self.asked = Session(trial), []
                do(candidate)
                options.append(self.requirements())
        self.session = session
        do(candidates[0])
        self.asked = [*asked, e.AnyOf.model_validate({"options": options})]

    def refuse(self, obstructed: obstacles.Obstructed, untold: bool) -> None:
        self.ending = Ending(kind="infeasible", text=str(obstructed))
        self.asked = [obstructed.obstacle.model_copy(update={"untold": untold})]

    def outcome(self) -> Outcome:
        return Outcome.of(self.session, self.original, self.ending)

    def requirements(self) -> tuple[e.Requirement, ...]:
        """What anyone else must leave behind to have done the same work."""
        return (*self._writes(), *self.asked)

    def _require(self, needs: obstacles.Needs) -> None:
        self.vocabulary += needs.vocabulary
        needs.require()

    def _id(self, record: Record) -> int:
        return int(Records(self.world).row(record)["id"])

    def _writes(self) -> Iterator[e.Write]:
        """All but what a choice or a schedule leaves open."""
        options = [part for it in self.asked if isinstance(it, e.AnyOf) for its in it.options for part in its]
        chosen = e.records_in((part for part in options if not isinstance(part, e.Note)), linked=False)
        timed = e.records_in(part for part in self.asked if isinstance(part, e.Schedule))
        counting, own = e.counting_in(self.world.company.domains), e.records_in(self.asked, linked=False)
        for change in significant(changes(self.world, self.original), counting, own):
            if (key := (change.table, change.id)) in timed:
                untimed = {name: text for name, text in change.after.items() if name not in schedules.FIELDS}
                change = change.model_copy(update={"after": untimed})
            if key not in chosen and (change.after or key not in timed):
                yield self._write(change)

    def _value(self, field: Field, text: str) -> str | e.Made:
        """A new record's name depends on what was made before it."""
        id = self._id(Record(field.target, text)) if field.target and text else 0
        return e.Made(table=field.target, id=id) if id >= self.original.store.next_id(field.target) else text

    def _write(self, change: Change) -> e.Write:
        world, table = self.world, self.world.tables[change.table]
        texts = [(table[name], text) for name, text in change.after.items() if not table[name].serial]
        linked = [Record(table.name, text) for field, text in texts if text and field.target == table.name]
        usual = [field.name for field, text in texts if text == world.show(field, field.default)]
        return e.Write(
            **change.model_dump(include={"table", "id", "deed", "name", "action"}),
            values={field.name: self._value(field, text) for field, text in texts},
            linked=tuple(map(self._id, linked)) if self._clerk.may("annotate", table.name) else (),
            defaults=tuple(usual) if change.deed == "insert" else (),
        )
