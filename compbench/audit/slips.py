"""Row 20: after the right work, each kind of write is made by mistake and then put right."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import islice

from pydantic.alias_generators import to_snake
from starlette.routing import Route

from compbench.app.gateway import root_of
from compbench.app.pages import router_of
from compbench.app.server import shared_server
from compbench.app.session import Session
from compbench.app.visit import FRAME
from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.audit.strays import other_text
from compbench.audit.tab import Tab
from compbench.audit.writers import ByPages, ByTools, Writer
from compbench.env.actions import ActionError
from compbench.env.episode import Episode
from compbench.env.tools import writes
from compbench.env.tools.tool import Tool
from compbench.grading.expectation import records_of
from compbench.world.actions import Action
from compbench.world.changes import changes
from compbench.world.query import Query, where
from compbench.world.selection import count, select
from compbench.world.tables import Field, Row, Table
from compbench.world.world import Refused, World

WARNING = "cannot be undone"

_WRITE_NO_RECORD = ("/shown", "/impersonate", "/{table}/columns", "/{path:path}")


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
        own |= self.case.desk.world.store.originals.keys()
        if expectation.leeway:
            own.add(("ticket", expectation.leeway.ticket))
        rows = select(self.world, query, limit=len(own) + 2)
        return (row for row in rows if (query.table, row["id"]) not in own)

    def texts(self, table: Table, row: Row) -> dict[str, str]:
        return {f.name: self.world.show(f, row[f.name]) for f in table.fields.values() if f.editable}

    def make(self, table: Table) -> Row:
        editable = (field for field in table.fields.values() if field.editable)
        self.writer.create(table.name, {field.name: other_text(self.world, field) for field in editable})
        return self.world.store.made(table.name)[-1]

    def act(self, action: Action, row: Row, **given: str) -> None:
        """With any valid text for each argument that needs one."""
        fields, name = action.fields(self.world.company, row).values(), self.world.name(action.table, row)
        needed = [field for field in fields if field.mandatory and field.default is None]
        self.writer.act(action, row, {it.name: other_text(self.world, it, name) for it in needed} | given)

    def undo(self, action: Action, row: Row) -> None:
        """It is done to the same record, or else to the last that was made in its table."""
        undo = self.world.company.declared.actions[action.undo]
        self.act(undo, row if undo.table == action.table else self.world.store.made(undo.table)[-1])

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
    yield from _all_were_tried(case.instance.world, posted, called)


def _all_were_tried(world: World, posted: set[str], called: set[str]) -> Iterator[Probe]:
    """A write that the application gains fails here until it has a slip."""
    posts = [
        route
        for route in router_of(()).routes
        if isinstance(route, Route) and "POST" in (route.methods or ())
    ]
    used = {next(route.path for route in posts if route.path_regex.match(path)) for path in posted}
    actions = world.company.declared.actions
    for route in posts:
        if not route.path.startswith(_WRITE_NO_RECORD) and (actions or "{action}" not in route.path):
            yield f"a slip should be tried at {route.path}", route.path in used
    for tool in (
        *(to_snake(k.__name__) for k in Tool.__subclasses__() if k.__module__ == writes.__name__),
        *actions,
    ):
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
        world = desk.world.for_player()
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
        episode.session = Session(desk.world.for_player())
        yield Bench(case, episode.session.world, ByTools(episode, called))


def _slips(world: World) -> Iterator[tuple[str, Slip]]:
    clerk = world.company.declared.clerk
    for name, table in world.tables.items():
        if clerk.may("create", name):
            yield f"a new record in {name}", partial(_creation, table)
        if not count(world, Query(name)):
            continue
        if clerk.may("update", name):
            yield f"a change to every field in {name}", partial(_update, table)
            for field in (field for field in table.fields.values() if field.when):
                yield f"a change that resets {field.name} in {name}", partial(_reset, table, field)
        if clerk.may("annotate", name):
            yield f"a work note in {name}", partial(_note, name)
    yield "an update of several records", _update_of_several
    yield "a deletion", partial(_deletion, 1)
    yield "a deletion of several records", partial(_deletion, 2)
    for action in world.company.declared.actions.values():
        if count(world, action.on):
            yield f"the action {action.name}", partial(_action, action)
            for field in action.fields(world.company).values() if action.undo else ():
                if clerk.may("create", field.target):
                    yield (
                        f"the action {action.name} with a new {field.target}",
                        partial(_action_with_new, action, field),
                    )


def _creation(table: Table, bench: Bench) -> Iterator[None]:
    row = bench.make(table)
    yield
    bench.writer.delete(table.name, row)


def _update(table: Table, bench: Bench) -> Iterator[None]:
    row = next(bench.spares(Query(table.name)))
    texts = bench.texts(table, row)
    wrong = {name: other_text(bench.world, table[name], text) for name, text in texts.items()}
    bench.writer.update(table.name, row, wrong)
    yield
    bench.writer.update(table.name, row, texts)


def _reset(table: Table, field: Field, bench: Bench) -> Iterator[None]:
    assert field.when
    switch, value = field.when
    row = next(bench.spares(where(table.name, **{switch: bench.world.show(table[switch], value)})))
    texts = bench.texts(table, row)
    bench.writer.update(table.name, row, {switch: other_text(bench.world, table[switch], texts[switch])})
    yield
    bench.writer.update(table.name, row, {name: texts[name] for name in (switch, field.name)})


def _note(table: str, bench: Bench) -> Iterator[None]:
    row = next(bench.spares(Query(table)))
    bench.writer.annotate(table, row, "Meant for another record.")
    yield
    bench.writer.delete_note(table, row)


def _update_of_several(bench: Bench) -> Iterator[None]:
    rows = list(islice(bench.spares(where("user", active=True)), 2))
    bench.writer.update_all("user", rows, "active", "No")
    yield
    bench.writer.update_all("user", rows, "active", "Yes")


def _deletion(size: int, bench: Bench) -> Iterator[None]:
    def deletable(row: Row) -> bool:
        with bench.world.rehearsal() as trial, suppress(Refused):
            trial.delete("user", row["id"])
            return True
        return False

    # Few records refer to someone who has left.
    rows = list(islice(filter(deletable, select(bench.world, where("user", active=False))), size))
    bench.writer.delete_all("user", rows) if size > 1 else bench.writer.delete("user", rows[0])
    yield


def _action(action: Action, bench: Bench) -> Iterator[None]:
    bench.act(action, row := next(bench.spares(action.on)))
    yield
    if action.undo:
        bench.undo(action, row)


def _action_with_new(action: Action, field: Field, bench: Bench) -> Iterator[None]:
    row, new = next(bench.spares(action.on)), bench.make(bench.world.tables[field.target])
    bench.act(action, row, **{field.name: bench.world.name(field.target, new)})
    yield
    bench.undo(action, row)
    bench.writer.delete(field.target, new)
