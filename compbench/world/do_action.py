"""Doing an action: its permission, its precondition, its arguments and its effect."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from compbench.world.actions import Action
from compbench.world.query import Condition
from compbench.world.records import Record, Records
from compbench.world.roles import SYSTEM
from compbench.world.store import Author
from compbench.world.tables import Field, Row, Value
from compbench.world.values import BadValue
from compbench.world.world import Invalid, Refused, World


def do_action(world: World, action: Action, id: int, texts: Mapping[str, str]) -> Record:
    """Returns the record to show next. Arguments that `texts` leaves out keep their defaults."""
    row = world.get(action.table, id)
    require(world, action, row)
    record = Records(world).record(action.table, row, world.tables[action.table].fields)
    arguments = read_arguments(world, action.fields(world.company, row).values(), texts)
    with acting(world, action, action.in_words(record, arguments), id) as records:
        return action.effect(records, record, **arguments) or Record(record.table, record.name)


def unmet(world: World, action: Action, row: Row) -> list[Condition]:
    """The parts of the precondition that a record does not meet."""
    table = world.tables[action.table]
    return [c for c in action.precondition if not c.holds_for(world.show(table[c.field], row[c.field]))]


def require(world: World, action: Action, row: Row) -> None:
    world.require(action.name, action.table)
    for condition in unmet(world, action, row):
        field = world.tables[action.table][condition.field]
        text = world.show(field, row[field.name]) or "empty"
        raise Refused(f"{world.name(action.table, row)} cannot be {action.done}: {field.label} is {text}.")


def read_arguments(world: World, fields: Collection[Field], texts: Mapping[str, str]) -> dict[str, str]:
    """Every argument, spelt as the pages spell it. One that the dialog hides keeps its default."""
    read, complaints = dict[str, Value](), dict.fromkeys(texts, "There is no such field here.")
    for field in fields:
        complaints.pop(field.name, None)
        try:
            is_given = field.name in texts and field.applies(read)
            read[field.name] = world.parse(field, texts[field.name]) if is_given else field.default
            if field.mandatory and field.applies(read) and read[field.name] is None:
                raise BadValue("This field is mandatory.")
        except BadValue as error:
            complaints[field.name] = str(error)
    if complaints:
        raise Invalid(complaints)
    return {field.name: world.show(field, read[field.name]) for field in fields}


@contextmanager
def acting(world: World, action: Action, phrase: str, id: int | None = None) -> Iterator[Records]:
    """For an action's effect. Its writes are recorded as the action's, and are made all or not at all."""
    world.require(action.name, action.table)
    revision, author = world.store.revision, Author(world.author.actor, action.name, phrase, id)
    try:
        yield Records(replace(world, role=SYSTEM, author=author))
    except Exception:
        world.rewind(revision)
        raise
