"""The mistakes that a domain's declaration may not make. Each is an error that names it."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from compbench.errors import UsageError
from compbench.world.actions import Action
from compbench.world.core_tables import ATTACHED
from compbench.world.domains import Domain, Schema
from compbench.world.query import TEXTUAL, Query, read_query
from compbench.world.roles import VERBS
from compbench.world.tables import Field, Kind, Table, Undeclared
from compbench.world.values import parse, show

# Pages, forms, tools and desks use these names for things of their own.
_TAKEN = {
    "table": "frame impersonate knowledge search shown static suggest",
    "field": "id shown work_note",
    "action": "act annotate answer any_of conclude create delete delete_note describe find finish get "
    "get_goal impersonate message_requester open_module query read read_article read_attachment read_chart "
    "read_notes read_report schedule search_articles show_list update",
}


def refuse(fault: str, culprits: Iterable[str]) -> None:
    if found := sorted(set(culprits)):
        raise ValueError(f"{fault}: {', '.join(found)}.")


def repeated(words: Iterable[str]) -> list[str]:
    return [word for word, times in Counter(word.casefold() for word in words).items() if times > 1]


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, Undeclared) as error:
        raise UsageError(f"{place}: {error}") from None


def validate(schema: Schema) -> Schema:
    tables, actions = list[str](), list[str]()
    for name, domain in schema.domains.items():
        with blaming(f"The domain {name}"):
            if not isinstance(domain, Domain):
                raise ValueError(f"Its entry point gives a {type(domain).__name__}, and not a Domain.")
            _names("table", tables := tables + [table.name for table in domain.tables])
            _names("action", actions := actions + [action.name for action in domain.actions])
    for name, domain in schema.domains.items():
        for table in domain.tables:
            with blaming(f"The domain {name}, in the table {table.name}"):
                _table(schema, table)
        for action in domain.actions:
            with blaming(f"The domain {name}, in the action {action.name}"):
                _action(schema, action)
        with blaming(f"The domain {name}, in its grants"):
            for key, verbs in (*domain.grants.items(), *domain.revokes.items()):
                refuse(f"{schema.tables[key].name} can have {', '.join(VERBS)}, and not", {*verbs} - {*VERBS})
        with blaming(f"The domain {name}, in its menu or its queues"):
            _menu(schema, domain)
    return schema


def _names(kind: str, names: Sequence[str]) -> None:
    unfit = (name for name in names if not re.fullmatch("[a-z][a-z0-9_]*", name))
    refuse(f"The name of a {kind} has only small letters, digits and _, unlike", unfit)
    refuse(f"The engine keeps these names, so no {kind} can have them", set(names) & {*_TAKEN[kind].split()})
    refuse(f"The same {kind} is declared twice", repeated(names))


def _fields(schema: Schema, fields: Sequence[Field]) -> None:
    _names("field", [field.name for field in fields])
    refuse("Two fields share a label", repeated(field.label for field in fields))
    for field in fields:
        with blaming(f"The field {field.name}"):
            if field.kind is Kind.REFERENCE:
                schema.tables[field.target]
            if field.kind is Kind.CHOICE and field.default not in (None, *field.choices):
                raise ValueError(f"Its default {field.default!r} is none of its choices.")


def _table(schema: Schema, table: Table) -> None:
    _fields(schema, [field for group in (table.main, *table.tabs.values()) for field in group])
    if table.title not in table.fields:
        raise ValueError(f"It has no field {table.title}. Add number(...), or name another as its title.")
    named = [*table.columns, *table.details, *table.optional, *table.listed_under, *table.indexed]
    named += [pair[0] for pair in (table.void, *(field.when for field in table.fields.values())) if pair]
    refuse("Fields do not exist", {*named, table.qualifier, table.adds_up, table.about} - {"", *table.fields})
    refuse("It is listed under no reference", (it for it in table.listed_under if not table[it].target))
    if table.name in ATTACHED:
        return
    untextual = (it for it in (table.title, table.qualifier) if it and table[it].kind is not Kind.TEXT)
    refuse("Its title and qualifier must be text, unlike", untextual)
    key = table[table.qualifier or table.title]
    if not (key.serial or (key.unique and key.mandatory)):
        raise ValueError(f"Records go by their {key.name}, so that field must be unique and mandatory.")


def _action(schema: Schema, action: Action) -> None:
    _queries(schema, [action.on])
    if len(action.on.groups) > 1 or any(each.op not in TEXTUAL for each in action.precondition):
        raise ValueError("A precondition joins “is”, “is not”, “is empty” and “is not empty” by AND.")
    for condition in (each for each in action.precondition if each.needs_value):
        if (field := schema.tables[action.table][condition.field]).target:
            raise ValueError(f"Its precondition can ask only whether the reference {field.name} is empty.")
        if (shown := show(field, parse(field, condition.value))) != condition.value:
            raise ValueError(f"Its precondition must give {field.name} as the pages show it: {shown!r}.")
    if action.undo:
        schema.actions[action.undo]
    _fields(schema, fields := [each for each in action.arguments if isinstance(each, Field)])
    names = [field.name for field in fields]
    hidden = (it.name for at, it in enumerate(fields) if it.when and it.when[0] not in names[:at])
    refuse("No earlier argument reveals", hidden)
    refuse("An argument has the name that its tool gives the record", {action.subject} & set(names))
    refuse("Its phrase may use {record} and its arguments, and not", action.phrased - set(names))
    try:
        inspect.signature(action.effect).bind(None, None, **dict.fromkeys(names))
    except TypeError as error:
        wanted = ", ".join(["records", "record", *names])
        raise ValueError(f"Its effect must take ({wanted}): {error}.") from None


def _menu(schema: Schema, domain: Domain) -> None:
    tables = {key for key in domain.menu if key.islower()}  # a heading has a capital
    refuse("These are none of its tables", tables - {table.name for table in domain.tables})
    views = [view for section in domain.menu.values() for view in section.values() if isinstance(view, Query)]
    _queries(schema, [*views, *domain.queues.values()])


def _queries(schema: Schema, queries: Iterable[Query]) -> None:
    for query in queries:
        read_query(table := schema.tables[query.table], str(query))
        for condition in (each for group in query.groups for each in group if each.needs_value):
            if choices := table[condition.field].choices:
                refuse(f"The choices of {condition.field} do not include", {condition.value} - set(choices))
