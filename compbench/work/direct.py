"""The direct desk works on the database itself. What it leaves behind is the expected result."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from compbench.app.session import Session
from compbench.work.answers import AnswerKind
from compbench.work.desk import Record, Reply
from compbench.work.ending import Ending
from compbench.work.expectation import ActingUser, Answer, Filter, Made, Page, Requirement, Sorting, Write
from compbench.work.harmless import significant
from compbench.work.outcome import ListState, Outcome
from compbench.world import orders
from compbench.world.changes import changes
from compbench.world.charts import Mark, chart
from compbench.world.query import Query, where
from compbench.world.records import World
from compbench.world.schema import Row
from compbench.world.selection import select
from compbench.world.values import spelt


def as_record(world: World, table: str, row: Row, fields: Sequence[str] = ()) -> Record:
    declared = world.tables[table]
    return Record(
        table, world.name(table, row), {name: world.show(declared[name], row[name]) for name in fields}
    )


class DirectDesk:
    def __init__(self, original: World) -> None:
        self.original = original
        self.session = Session.begin(original)
        self.ending = Ending(kind="done")
        self._asked: list[Requirement] = []

    @property
    def world(self) -> World:
        return self.session.world

    def find(self, query: Query, *fields: str) -> list[Record]:
        return [as_record(self.world, query.table, row, fields) for row in select(self.world, query)]

    def show_list(self, query: Query) -> None:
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
        self.session.impersonate(self.world.named("user", user.name)["id"])
        self._asked.append(ActingUser(name=user.name))

    def create(self, table: str, /, **values: object) -> Record:
        return as_record(self.world, table, self.world.create(table, spelt(values)))

    def update(self, record: Record, /, **values: object) -> None:
        self.world.update(record.table, self.world.named(record.table, record.name)["id"], spelt(values))

    def order(self, item: str, quantity: int, options: Mapping[str, object], /, **delivery: object) -> None:
        chosen = spelt({**options, "quantity": quantity})
        line = orders.configure(self.world, self.world.named("catalog_item", item), chosen)
        orders.place(self.world, [line], spelt(delivery))

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        placed = {"dashboard": dashboard} if dashboard else {}
        (report,) = select(self.world, where("report", title=title, **placed))
        return chart(self.world, report).marks

    def read_article(self, question: str, title: str) -> str:
        (article,) = select(self.world, where("article", title=title, state="Published"))
        return str(article["body"])

    def answer(self, value: Reply) -> None:
        form: AnswerKind = (
            "text" if isinstance(value, str) else "date" if isinstance(value, date) else "number"
        )
        self.ending = Ending(kind="answer", text=str(value))
        self._asked.append(Answer(form=form, value=str(value)))

    def outcome(self) -> Outcome:
        return Outcome.of(self.session, self.original, self.ending)

    def requirements(self) -> tuple[Requirement, ...]:
        """What anyone else must leave behind to have done the same work."""
        return (*self._writes(), *self._asked)

    def _writes(self) -> Iterator[Write]:
        done = significant(changes(self.world, self.original))
        made = {(c.table, c.name): Made(table=c.table, id=c.id) for c in done if c.deed == "insert"}
        for change in done:
            table = self.world.tables[change.table]
            values = {
                name: made.get((table[name].target, text), text)
                for name, text in change.after.items()
                if not table[name].serial
            }
            yield Write(table=change.table, id=change.id, deed=change.deed, name=change.name, values=values)
