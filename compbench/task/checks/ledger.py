"""A world's rows as they are stored, for a solver that must not lean on the desks or on the query engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from compbench.world.world import World


class Stored(dict[str, Any]):
    """A row. Dates are ISO text, money is cents, a reference is an id, and an empty field is None."""

    table: str


@dataclass(frozen=True)
class Ledger:
    world: World

    def rows(self, table: str, /, *columns: str, **equal: object) -> list[Stored]:
        """The rows with those stored values, where a row stands for its id. Naming columns saves time."""
        sql = self.world.store.sql[table]
        tests = (sql.c[name] == (v["id"] if isinstance(v, Stored) else v) for name, v in equal.items())
        selected = sql.c["id", *columns] if columns else sql.c
        result = self.world.store.connection.execute(sa.select(*selected).where(*tests).order_by(sql.c.id))
        names = tuple(result.keys())
        return [_stored(table, zip(names, values, strict=True)) for values in result.all()]

    def row(self, table: str, id: int) -> Stored:
        return _stored(table, self.world.get(table, id).items())

    def has(self, table: str, name: str) -> bool:
        return name in self.world.directory(table)

    def named(self, table: str, name: str) -> Stored:
        return _stored(table, self.world.named(table, name).items())


def _stored(table: str, values: Iterable[tuple[str, Any]]) -> Stored:
    row = Stored(values)
    row.table = table
    return row
