"""The check `recovery`: after the right work, each kind of write is made by mistake and then put right."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice

from compbench.audit.accepted_writes import Call, accepts, calls, new_record, other_values, texts_of, undoing
from compbench.audit.instance_under_test import Case, Probe
from compbench.audit.page_and_tool_clients import ByPages, ByTools, by_pages
from compbench.env.actions import ActionError
from compbench.env.episode import Episode
from compbench.grading.harmless_changes import significant
from compbench.world.actions import Action
from compbench.world.changes import changes
from compbench.world.query import Query, where
from compbench.world.records import Records
from compbench.world.selection import select
from compbench.world.tables import Field, Row, Table
from compbench.world.values import spelt
from compbench.world.world import Refused, World

WARNING = "cannot be undone"


def undos_restore(case: Case) -> Iterator[Probe]:
    """Each action of the work is done at its own point of the work, and then its `undo` is."""

    def state(world: World) -> set[tuple[str, str]]:
        changed = significant(changes(world, case.instance.world), case.instance.expectation.counting, ())
        return {(each.name, each.model_dump_json(exclude={"action"})) for each in changed}

    authors = [entry.author.action for entry in case.desk.world.store.history]
    for name, step in {step.action: step for step in reversed(case.steps) if step.action}.items():
        if name in authors and (action := case.desk.actions[name]).undo:
            with case.afterwards() as desk:
                (world := desk.world).rewind(authors.index(name))
                before, row = state(world), Records(world).row(step.arguments[0])
                done = Call(action, row, spelt(step.values))
                if undo := undoing(world, done, since=done.make(world)):
                    undo.make(world)
                left = ", ".join(sorted({record for record, _ in state(world) ^ before}))
            yield f"{action.undo} should restore, delete or void {left}, to take {name} back", not left


@dataclass(frozen=True)
class Trial:
    """Where one slip is made: the world as the right work left it, and a way to write to it."""

    case: Case
    world: World
    writer: ByPages | ByTools

    def create(self, table: Table) -> Row | None:
        if (texts := new_record(self.world, table, select(self.world, Query(table.name), limit=5))) is None:
            return None
        self.writer.create(table.name, texts)
        return self.world.store.made(table.name)[-1]

    def calls(self, action: Action, rows: list[Row], *likely: dict[str, str]) -> Iterator[Call]:
        """An action may refuse arguments that are made up, so those of the work come first."""
        own = (spelt(step.values) for step in self.case.steps if step.action == action.name)
        return calls(self.world, action, rows, *likely, *own)

    @property
    def passes(self) -> bool:
        return self.case.verdict(changes=changes(self.world, self.case.instance.world)).success


Slip = Callable[[Trial], Iterator[None]]
"""Makes its write, yields, and then undoes it if it knows how. It does not yield if no record takes it."""


def slips_put_right(case: Case) -> Iterator[Probe]:
    with closing(Episode(case.instance.task, case.instance.seed)) as episode:
        for what, slip in _slips(case.instance.world):
            with case.afterwards() as desk, by_pages(world := desk.world.for_player()) as pages:
                yield from _judge(f"{what} by the pages", slip, Trial(case, world, pages))
            with case.afterwards() as desk:
                tools = ByTools(episode, world := desk.world.for_player())
                yield from _judge(f"{what} by the tools", slip, Trial(case, world, tools))


def _judge(what: str, slip: Slip, trial: Trial) -> Iterator[Probe]:
    for _ in islice(steps := slip(trial), 1):
        yield f"{what} should fail while it stands", not trial.passes
        warned, refusal = WARNING in trial.writer.told, ""
        try:
            next(steps, None)
        except (Refused, ActionError, LookupError) as error:
            refusal = f" ({error})"
        yield f"{what} should be undone, or say that it {WARNING}{refusal}", warned or trial.passes


def _slips(world: World) -> Iterator[tuple[str, Slip]]:
    clerk = world.company.declared.clerk
    for name, table in world.tables.items():
        if clerk.may("create", name):
            yield f"a new record in {name}", partial(_creation, table)
        if clerk.may("update", name):
            yield f"a change to every field in {name}", partial(_update, Query(name), [*table.fields])
            for field in table.fields.values():
                if field.when:
                    switch, value = field.when
                    having = where(name, **{switch: world.show(table[switch], value)})
                    yield f"a change that resets {field.name} in {name}", partial(_update, having, [switch])
        if clerk.may("annotate", name):
            yield f"a work note in {name}", partial(_note, name)
    yield "an update of several records", _update_of_several
    yield "a deletion", partial(_deletion, 1)
    yield "a deletion of several records", partial(_deletion, 2)
    for name, action in world.company.declared.actions.items():
        yield f"the action {name}", partial(_action, action)
        for field in action.fields(world.company).values() if action.undo else ():
            if clerk.may("create", field.target):
                yield f"the action {name} with a new {field.target}", partial(_action_with_new, action, field)


def _creation(table: Table, trial: Trial) -> Iterator[None]:
    if row := trial.create(table):
        yield
        trial.writer.delete(table.name, row)


def _update(query: Query, fields: list[str], trial: Trial) -> Iterator[None]:
    table = trial.world.tables[query.table]
    for row in trial.case.spares(query)[:1]:
        texts = texts_of(trial.world, table, row)
        if wrong := other_values(trial.world, table, row, [name for name in fields if name in texts]):
            trial.writer.update(table.name, row, wrong)
            yield
            trial.writer.update(table.name, row, texts)


def _note(table: str, trial: Trial) -> Iterator[None]:
    for row in trial.case.spares(Query(table))[:1]:
        trial.writer.annotate(table, row, "Meant for another record.")
        yield
        trial.writer.delete_note(table, row)


def _update_of_several(trial: Trial) -> Iterator[None]:
    rows = trial.case.spares(where("user", active=True))[:2]
    trial.writer.update_all("user", rows, "active", "No")
    yield
    trial.writer.update_all("user", rows, "active", "Yes")


def _deletion(size: int, trial: Trial) -> Iterator[None]:
    leavers = select(trial.world, where("user", active=False))  # few records refer to them
    deletable = (row for row in leavers if accepts(trial.world, World.delete, "user", row["id"]))
    if len(rows := list(islice(deletable, size))) == size:
        trial.writer.delete("user", *rows)
        yield


def _action(action: Action, trial: Trial) -> Iterator[None]:
    for call in islice(trial.calls(action, trial.case.spares(action.on)), 1):
        yield from _done_and_undone(call, trial)


def _action_with_new(action: Action, field: Field, trial: Trial) -> Iterator[None]:
    rows = trial.case.spares(action.on)
    if new := trial.create(trial.world.tables[field.target]):
        name = trial.world.name(field.target, new)
        for call in islice(trial.calls(action, rows, {field.name: name}), 1):
            yield from _done_and_undone(call, trial)
            trial.writer.delete(field.target, new)


def _done_and_undone(call: Call, trial: Trial) -> Iterator[None]:
    since = trial.world.store.revision
    trial.writer.act(*call)
    yield
    if call.action.undo:
        if not (undo := undoing(trial.world, call, since)):
            raise Refused(f"{call.action.undo} is refused on every record that the action wrote.")
        trial.writer.act(*undo)
