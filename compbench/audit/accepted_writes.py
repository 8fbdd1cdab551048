"""Writes that the application accepts, in any domain. They are found by trial, as a rule may refuse any."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, product
from typing import NamedTuple

from compbench.world.actions import Action
from compbench.world.clock import NOW, TODAY
from compbench.world.core_tables import ATTACHED
from compbench.world.do_action import do_action, unmet
from compbench.world.roles import SYSTEM
from compbench.world.standard_fields import CLERK_ID
from compbench.world.tables import Field, Kind, Row, Table
from compbench.world.values import BadValue, spell
from compbench.world.world import NotFound, Refused, World

Texts = Mapping[str, str]

_TRIES = 50
_MADE_UP = {
    Kind.BOOLEAN: ("Yes", "No"),
    **dict.fromkeys((Kind.INTEGER, Kind.MONEY), ("77", "1", "7777777")),
    Kind.DATE: ("2077-07-07", spell(TODAY)),
    Kind.MOMENT: ("2077-07-07 07:07", spell(NOW)),
}


class Call(NamedTuple):
    action: Action
    row: Row
    texts: Texts

    def make(self, world: World) -> int:
        """Returns the revision that the world had before."""
        since = world.store.revision
        do_action(world, self.action, self.row["id"], self.texts)
        return since


def accepts(world: World, write: Callable[..., object], *arguments: object) -> bool:
    """Whether a write is taken, and changes anything. It is given the world, and leaves it as it was."""
    with world.rehearsal() as trial, suppress(Refused, NotFound, BadValue):
        write(trial, *arguments)
        return any(trial.store.get(*key) != before for key, before in trial.store.originals.items())
    return False


def texts_of(world: World, table: Table, row: Row) -> dict[str, str]:
    """The fields that the world's role can write."""
    fields = (it for it in table.fields.values() if it.editable or (world.role.system and not it.derive))
    return {field.name: world.show(field, row[field.name]) for field in fields}


def other_values(world: World, table: Table, row: Row, names: Iterable[str]) -> dict[str, str]:
    """New values that can be saved together, for as many of a record's fields as take one."""
    system, texts = world.acting_as(SYSTEM), dict[str, str]()
    for field in (table[name] for name in names if table[name].applies(row)):
        now = world.show(field, row[field.name])
        tries = (texts | {field.name: text} for text in _values(world, field, like=now) if text != now)
        texts = next((it for it in tries if accepts(system, World.update, table.name, row["id"], it)), texts)
    return texts


def one_change(world: World, table: Table, row: Row, but: Collection[str] = ()) -> dict[str, str]:
    """A new value for one field that the grader looks at. It is empty if no field takes one."""
    names = [name for name in texts_of(world, table, row) if not (name in but or table[name].serial)]
    return next(filter(None, (other_values(world, table, row, [name]) for name in reversed(names))), {})


def new_record(world: World, table: Table, models: Sequence[Row]) -> Texts | None:
    """A copy of one of the models that has unique values of its own, or else a record that is made up."""
    unique = [name for name, field in table.fields.items() if field.unique and not field.derive]
    copies = (texts_of(world, table, row) | other_values(world, table, row, unique) for row in models)
    parent = [{"table": "user", "record": str(CLERK_ID)}] * (table.name in ATTACHED)
    made_up = _combinations(world, [field for field in table.fields.values() if not field.derive], parent)
    return next((it for it in chain(copies, made_up) if accepts(world, World.create, table.name, it)), None)


def calls(world: World, action: Action, rows: Iterable[Row], *likely: Texts) -> Iterator[Call]:
    """The ways of doing an action to one of the rows. The `likely` arguments are tried before others."""
    for row in (row for row in rows if not unmet(world, action, row)):
        for texts in _combinations(world, action.fields(world.company, row).values(), likely):
            if accepts(world, (call := Call(action, row, texts)).make):
                yield call


def undoing(world: World, done: Call, since: int) -> Call | None:
    """The call of an action's `undo` that comes nearest to restoring what was written since a revision.

    It is done to a record that the action had or wrote, with the values that were overwritten or given.
    """
    undo, store = world.company.declared.actions[done.action.undo], world.store
    before = {(entry.table, entry.id): entry.before or {} for entry in reversed(store.history[since:])}
    records = dict.fromkeys([(done.action.table, done.row["id"]), *before])
    rows = [row for table, id in records if table == undo.table and (row := store.get(table, id))]
    overwritten = [
        {argument.name: world.show(field, was[name])}
        for (table, id), was in before.items()
        if was and (now := store.get(table, id))
        for name, field in world.tables[table].fields.items()
        for argument in undo.fields(world.company).values()
        if was[name] != now[name] and (argument.kind, argument.target) == (field.kind, field.target)
    ]

    def differences(call: Call) -> int:
        with world.rehearsal() as trial:
            call.make(trial)
            return sum(len({*was.items()} ^ {*(store.get(*it) or {}).items()}) for it, was in before.items())

    possible = islice(calls(world, undo, rows, *overwritten, done.texts), _TRIES)
    return min(possible, key=differences, default=None)


def _values(world: World, field: Field, like: str = "") -> Iterator[str]:
    if field.target:
        yield from world.directory(field.target).names.values()
        return
    yield from field.choices or _MADE_UP.get(field.kind, ("Slip", "Another slip"))
    # A rule may demand a format or a range, which a value keeps when only its last digit changes.
    if last := re.search(r"\d(?=\D*$)", like):
        yield from (f"{like[: last.start()]}{digit}{like[last.end() :]}" for digit in range(10))


def _combinations(world: World, fields: Iterable[Field], likely: Sequence[Texts]) -> Iterator[Texts]:
    """Each field has a likely value, then its default, then any. Those with no default vary first."""
    options: dict[str, list[str | None]] = {}
    for field in sorted(fields, key=lambda field: field.mandatory and field.default is None):
        given = [texts[field.name] for texts in likely if field.name in texts]
        default = [None] if field.default is not None or not field.mandatory else []
        options[field.name] = [*given, *default, *islice(_values(world, field), 3)]
    for texts in islice(product(*options.values()), _TRIES):
        yield {name: text for name, text in zip(options, texts, strict=True) if text is not None}
