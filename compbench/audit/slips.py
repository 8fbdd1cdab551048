"""Row 20: after the right work, each kind of write is made by mistake and then put right."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import islice

from pydantic.alias_generators import to_snake

from compbench.app.gateway import root_of
from compbench.app.pages import ROUTES
from compbench.app.server import shared_server
from compbench.app.session import Session
from compbench.app.visit import FRAME
from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.audit.tab import Tab
from compbench.audit.writers import ByPages, ByTools, Writer
from compbench.env.actions import ActionError
from compbench.env.episode import Episode
from compbench.env.tools import writes
from compbench.env.tools.tool import Tool
from compbench.work.expectation import records_of
from compbench.world.changes import changes
from compbench.world.query import Query, where
from compbench.world.records import Refused, World
from compbench.world.roles import CLERK
from compbench.world.schema import Field, Kind, Row, Table
from compbench.world.selection import select

WARNING = "cannot be undone"

_WRITE_NO_RECORD = ("/shown", "/impersonate", "/{table}/columns", "/cart/remove", "/{path:path}")
_WRONG = {Kind.INTEGER: "77", Kind.MONEY: "77", Kind.DATE: "2077-07-07", Kind.MOMENT: "2077-07-07 07:07"}


@dataclass(frozen=True)
class Bench:
    """Where one slip is made: the world as the right work left it, and a way to write to it."""

    case: Case
    world: World
    writer: Writer

    def spares(self, query: Query) -> Iterator[Row]:
        """Records that the task is not about."""
        expectation = self.case.instance.expectation
        own = {key for each in expectation.requirements for key in records_of(each)}
        own |= self.case.desk.world.store.journal.keys()
        if expectation.leeway:
            own.add(("ticket", expectation.leeway.ticket))
        rows = select(self.world, query, limit=len(own) + 2)
        return (row for row in rows if (query.table, row["id"]) not in own)

    def texts(self, table: Table, row: Row) -> dict[str, str]:
        return {f.name: self.world.show(f, row[f.name]) for f in table.fields.values() if f.editable}

    def other_text(self, field: Field, text: str = "") -> str:
        if field.target:
            candidates = tuple(self.world.directory(field.target).names.values())
        else:
            candidates = ("Yes", "No") if field.kind is Kind.BOOLEAN else field.choices
        return next((each for each in candidates if each != text), _WRONG.get(field.kind, "Slip"))

    def make(self, table: Table) -> Row:
        editable = (field for field in table.fields.values() if field.editable)
        self.writer.create(table.name, {field.name: self.other_text(field) for field in editable})
        return self.world.store.made(table.name)[-1]

    def order(self, recipient: Row) -> Row:
        item = next(self.spares(where("catalog_item", availability="Available")))
        self.writer.order(item, recipient["user_id"])
        return self.world.store.made("request")[-1]

    @property
    def passes(self) -> bool:
        return self.case.verdict(changes=changes(self.world, self.case.instance.world)).success


Slip = Callable[[Bench], Iterator[None]]
"""Makes its write, yields, and then undoes it. One that knows no way back ends at the yield."""


def slips_put_right(case: Case) -> Iterator[Probe]:
    posted, called = set[str](), set[str]()
    with closing(Episode(case.instance.task, case.instance.seed)) as episode:
        ways = {"pages": partial(_by_pages, case, posted), "tools": partial(_by_tools, case, episode, called)}
        for what, slip in _slips(case.instance.world):
            for way, open_bench in ways.items():
                with open_bench() as bench:
                    yield from _judge(f"{what} by the {way}", slip, bench)
    yield from _all_were_tried(posted, called)


def _all_were_tried(posted: set[str], called: set[str]) -> Iterator[Probe]:
    """A write that the application gains fails here until it has a slip."""
    posts = [route for route in ROUTES if "POST" in (route.methods or ())]
    used = {next(route.path for route in posts if route.path_regex.match(path)) for path in posted}
    for route in posts:
        if not route.path.startswith(_WRITE_NO_RECORD):
            yield f"a slip should be tried at {route.path}", route.path in used
    for tool in (to_snake(k.__name__) for k in Tool.__subclasses__() if k.__module__ == writes.__name__):
        yield f"a slip should be tried with {tool}", tool in called


def _judge(what: str, slip: Slip, bench: Bench) -> Iterator[Probe]:
    steps = slip(bench)
    next(steps)
    yield f"{what} should fail while it stands", not bench.passes
    warned, refusal = WARNING in bench.writer.told, ""
    try:
        next(steps, None)
    except (Refused, ActionError, LookupError) as error:
        refusal = f" ({error})"
    yield f"{what} should be undone, or say that it {WARNING}{refusal}", warned or bench.passes


@contextmanager
def _by_pages(case: Case, posted: set[str]) -> Iterator[Bench]:
    gateway, server = shared_server()
    with case.afterwards() as desk:
        world = desk.world.acting_as(CLERK)
        key = gateway.admit(Session(world))
        tab = Tab(server.url + root_of(key) + FRAME * world.company.look.framed)
        try:
            yield Bench(case, world, ByPages(world, tab))
        finally:
            gateway.dismiss(key)
            posted |= tab.posted


@contextmanager
def _by_tools(case: Case, episode: Episode, called: set[str]) -> Iterator[Bench]:
    with case.afterwards() as desk:
        episode = copy(episode)
        episode.session = Session(desk.world.acting_as(CLERK))
        yield Bench(case, episode.session.world, ByTools(episode, called))


def _slips(world: World) -> Iterator[tuple[str, Slip]]:
    for name, table in world.tables.items():
        if CLERK.may("create", name):
            yield f"a new record in {name}", partial(_creation, table)
        if CLERK.may("update", name):
            yield f"a change to every field in {name}", partial(_update, table)
            for field in (field for field in table.fields.values() if field.when):
                yield f"a change that resets {field.name} in {name}", partial(_reset, table, field)
        if CLERK.may("annotate", name):
            yield f"a work note in {name}", partial(_note, name)
    yield "an update of several records", _update_of_several
    yield "a deletion", _deletion
    yield "a deletion of several records", _deletion_of_several
    yield "a mark as duplicate", _mark
    yield "an order", _order
    yield "an order for a new user", _order_for_a_new_user
    yield "a cancellation of an old order", _cancellation


def _creation(table: Table, bench: Bench) -> Iterator[None]:
    row = bench.make(table)
    yield
    bench.writer.delete(table.name, row)


def _update(table: Table, bench: Bench) -> Iterator[None]:
    row = next(bench.spares(Query(table.name)))
    texts = bench.texts(table, row)
    wrong = {name: bench.other_text(table[name], text) for name, text in texts.items()}
    bench.writer.update(table.name, row, wrong)
    yield
    bench.writer.update(table.name, row, texts)


def _reset(table: Table, field: Field, bench: Bench) -> Iterator[None]:
    assert field.when
    switch, value = field.when
    row = next(bench.spares(where(table.name, **{switch: bench.world.show(table[switch], value)})))
    texts = bench.texts(table, row)
    bench.writer.update(table.name, row, {switch: bench.other_text(table[switch], texts[switch])})
    yield
    bench.writer.update(table.name, row, {name: texts[name] for name in (switch, field.name)})


def _note(table: str, bench: Bench) -> Iterator[None]:
    row = next(bench.spares(Query(table)))
    bench.writer.annotate(table, row, "Meant for another record.")
    yield
    bench.writer.delete_note(table, row)


def _update_of_several(bench: Bench) -> Iterator[None]:
    rows = list(islice(bench.spares(where("incident", state="New")), 2))
    bench.writer.update_all("incident", rows, "state", "Closed")
    yield
    bench.writer.update_all("incident", rows, "state", "New")


def _deletion(bench: Bench) -> Iterator[None]:
    bench.writer.delete("expense", next(bench.spares(Query("expense"))))
    yield


def _deletion_of_several(bench: Bench) -> Iterator[None]:
    bench.writer.delete_all("expense", list(islice(bench.spares(Query("expense")), 2)))
    yield


def _mark(bench: Bench) -> Iterator[None]:
    problem, original = islice(bench.spares(where("problem", state="Fix in progress")), 2)
    bench.writer.mark(problem, original)
    yield
    bench.writer.unmark(problem)


def _order(bench: Bench) -> Iterator[None]:
    request = bench.order(next(bench.spares(Query("user"))))
    yield
    bench.writer.cancel(request)


def _order_for_a_new_user(bench: Bench) -> Iterator[None]:
    user = bench.make(bench.world.tables["user"])
    request = bench.order(user)
    yield
    bench.writer.cancel(request)
    bench.writer.delete("user", user)


def _cancellation(bench: Bench) -> Iterator[None]:
    bench.writer.cancel(next(bench.spares(where("request", state="Submitted"))))
    yield
