"""Lists of records: paging, filtering, sorting and choosing columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlencode

from starlette.responses import Response

from compbench.app.visit import Visit
from compbench.world.paging import FIRST_ROWS, ROWS, pages
from compbench.world.query import MAX_CONDITIONS, MAX_SORTS, OPERATORS, BadQuery, Query, field_of, read_query
from compbench.world.selection import count, select
from compbench.world.tables import Kind, Row, Table
from compbench.world.world import World


@dataclass(frozen=True)
class Paging:
    visit: Visit
    total: int
    size: int

    @property
    def last(self) -> int:
        return pages(self.total, self.size)

    @property
    def number(self) -> int:
        """The page asked for, or the last if there are no longer that many."""
        asked = self.visit.parameter("page") or "1"
        if not re.fullmatch("[1-9][0-9]{0,8}", asked):
            raise BadQuery(f"“{asked}” is not a page number.")
        return min(int(asked), self.last)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def address(self, number: int) -> str:
        kept = [pair for pair in self.visit.query if pair[0] != "page"]
        return f"{self.visit.path}?{urlencode([*kept, ('page', number)])}"


@dataclass(frozen=True)
class Excerpt:
    """The first rows of a list, for showing on another page."""

    heading: str
    table: Table
    query: Query
    rows: Sequence[Row]
    total: int

    @classmethod
    def of(cls, world: World, heading: str, query: Query, limit: int = FIRST_ROWS) -> Self:
        rows = select(world, query, limit=limit) if limit else []
        return cls(heading, world.tables[query.table], query, rows, count(world, query))


def show(visit: Visit, table: str) -> Response:
    declared = visit.table(table)
    query = read_query(declared, [pair for pair in visit.query if pair[0] != "page"])
    try:
        total, complaint = count(visit.world, query), ""
    except BadQuery as error:  # a mistyped value, which the builder shows again for correcting
        total, complaint = 0, str(error)
    paging = Paging(visit, total, ROWS)
    rows, listed = [], {}
    if not complaint:
        rows = select(visit.world, query, limit=ROWS, offset=paging.offset)
        displaced, visit.session.lists[table] = visit.session.lists.get(table, ""), query
        listed = {"data-table": table, "data-arrangement": str(query), "data-displaced": str(displaced)}
    columns = visit.session.columns.get(table, declared.columns)
    grid = {"table": declared, "columns": columns, "rows": rows, "paging": paging, "listed": listed}
    filtering = {"query": query, "complaint": complaint, "builder": _for_builder(declared, query)}
    return visit.show("list.html", declared.plural, 400 if complaint else 200, **grid, **filtering)


def _for_builder(table: Table, query: Query) -> dict[str, Any]:
    """What the page's script needs to build conditions, sort orders and updates."""
    fields = sorted(table.fields.values(), key=lambda field: field.label.casefold())
    return {
        "fields": [
            {
                "name": field.name,
                "label": field.label,
                "kind": field.kind,
                "choices": ("Yes", "No") if field.kind is Kind.BOOLEAN else field.choices,
                "target": field.target,
                "editable": field.editable and not field.unique,
            }
            for field in fields
        ],
        "operators": {kind: list(operators.items()) for kind, operators in OPERATORS.items()},
        "parameters": query.parameters(),
        "limits": {"conditions": MAX_CONDITIONS, "sorts": MAX_SORTS},
    }


def choose_columns(visit: Visit, table: str) -> Response:
    declared = visit.table(table)
    ticked = [field_of(declared, name).name for key, name in visit.form if key == "column"]
    if ("reset", "") in visit.form:
        ticked = list(declared.columns)
    kept = [name for name in declared.columns if name in ticked]
    visit.session.columns[table] = tuple(dict.fromkeys([declared.title, *kept, *ticked]))
    return visit.redirect(visit.list_address(table))
