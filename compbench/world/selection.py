"""Running queries."""

import operator
from typing import Any

import sqlalchemy as sa

from compbench.world import values
from compbench.world.query import BadQuery, Condition, Op, Query
from compbench.world.tables import Field, Kind, Row, Table
from compbench.world.world import World

Clause = sa.ColumnElement[bool]

_COMPARISONS = {
    Op.IS: operator.eq,
    Op.BELOW: operator.lt,
    Op.ABOVE: operator.gt,
    Op.AT_MOST: operator.le,
    Op.AT_LEAST: operator.ge,
}
_NEGATIONS = {Op.IS_NOT: Op.IS, Op.LACKS: Op.CONTAINS}


def select(world: World, query: Query, *, limit: int | None = None, offset: int = 0) -> list[Row]:
    statement = sa.select(world.store.sql[query.table]).where(*clauses(world, query))
    return world.store.select(statement.order_by(*_order(world, query)).limit(limit).offset(offset))


def sql_for_first(world: World, query: Query, limit: int) -> str:
    """SQL for the ids of the first rows, to be run again and again."""
    statement = sa.select(world.store.sql[query.table].c.id).where(*clauses(world, query))
    first = statement.order_by(*_order(world, query)).limit(limit)
    return str(first.compile(world.store.connection, compile_kwargs={"literal_binds": True}))


def select_ids(world: World, query: Query) -> list[int]:
    """The ids of the selected rows, lowest first."""
    id = world.store.sql[query.table].c.id
    statement = sa.select(id).where(*clauses(world, query)).order_by(id)
    return list(world.store.connection.scalars(statement).all())


def count(world: World, query: Query) -> int:
    statement = sa.select(sa.func.count()).select_from(world.store.sql[query.table])
    return world.store.connection.execute(statement.where(*clauses(world, query))).scalar_one()


def clauses(world: World, query: Query) -> list[Clause]:
    table = world.tables[query.table]
    found = [_search(world, table, table[name], text) for name, text in query.column_search]
    if query.groups:
        found.append(sa.or_(*(sa.and_(*(_meets(world, table, c) for c in group)) for group in query.groups)))
    if query.search:
        fields = [table[name] for name in (table.title, *table.details)]
        # Brackets are dropped so that a qualified name, "Ana Ruiz (aruiz2)", finds its record.
        for word in _clean("Search", query.search).replace("(", " ").replace(")", " ").split():
            found.append(sa.or_(*(_search(world, table, field, word) for field in fields)))
    return found


def _search(world: World, table: Table, field: Field, text: str) -> Clause:
    exact = field.kind in (Kind.BOOLEAN, Kind.INTEGER, Kind.MONEY)
    return _meets(world, table, Condition(field.name, Op.IS if exact else Op.CONTAINS, text))


def _meets(world: World, table: Table, condition: Condition) -> Clause:
    field = table[condition.field]
    column: sa.ColumnElement[Any] = world.store.sql[table.name].c[field.name]
    if not condition.needs_value:
        return column.is_(None) if condition.op is Op.EMPTY else column.is_not(None)
    if condition.op in _NEGATIONS:
        opposite = Condition(field.name, _NEGATIONS[condition.op], condition.value)
        return sa.or_(column.is_(None), ~_meets(world, table, opposite))
    if not (text := _clean(field.label, condition.value)):
        raise BadQuery(f"{field.label}: Enter a value, or choose “is empty”.")
    if condition.op in (Op.CONTAINS, Op.STARTS):
        if field.kind is not Kind.REFERENCE:
            return _like(column, condition.op, text)
        target, title = world.store.sql[field.target].c, world.tables[field.target].title
        return column.in_(sa.select(target.id).where(_like(target[title], condition.op, text)))
    try:
        if field.kind is Kind.MOMENT and " " not in text:
            column, value = sa.func.substr(column, 1, 10), values.parse(Field("", Kind.DATE, ""), text)
        else:
            value = world.parse(field, text)
    except values.BadValue as error:
        raise BadQuery(f"{field.label}: {error}") from None
    clause: Clause = _COMPARISONS[condition.op](column, sa.literal(value))
    return clause


def _like(column: sa.ColumnElement[Any], op: Op, text: str) -> Clause:
    return (column.contains if op is Op.CONTAINS else column.startswith)(text, autoescape=True)


def _clean(label: str, text: str) -> str:
    try:
        return values.clean(text)
    except values.BadValue as error:
        raise BadQuery(f"{label}: {error}") from None


def _order(world: World, query: Query) -> list[sa.ColumnElement[Any]]:
    table, columns = world.tables[query.table], world.store.sql[query.table].c
    keys: list[sa.ColumnElement[Any]] = []
    for sort in query.order:
        key: sa.ColumnElement[Any] = columns[sort.field]
        if sort.field == "number" and table["number"].serial:
            key = columns.id  # The same order, in which every index already has its rows.
        elif target := table[sort.field].target:
            other = world.store.sql[target].alias()
            key = sa.select(other.c[world.tables[target].title]).where(other.c.id == key).scalar_subquery()
        keys.append(key.desc() if sort.descending else key)
    # Numbered records come newest first, and the others by name.
    return keys + ([columns.id.desc()] if table.title == "number" else [columns[table.title], columns.id])
