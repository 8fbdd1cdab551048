"""The in-memory database: stored rows with no rules, and a history of what each row used to be."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from operator import itemgetter
from typing import Any, Literal, NamedTuple, cast

import sqlalchemy as sa

from compbench.world.clock import NOW
from compbench.world.core_tables import ATTACHED
from compbench.world.domains import Domains
from compbench.world.installed import schema_of
from compbench.world.tables import ByName, Kind, Row, Table, Value

_NUMERIC = (Kind.BOOLEAN, Kind.INTEGER, Kind.MONEY, Kind.REFERENCE)


def _declare(table: Table, metadata: sa.MetaData) -> sa.Table:
    key, columns = "record" if table.name in ATTACHED else table.title, []
    for name, field in table.fields.items():
        stored = sa.Integer() if field.kind in _NUMERIC else sa.Text(collation="NOCASE")
        columns.append(sa.Column[Any](name, stored, index=field.unique or name in (key, *table.indexed)))
    return sa.Table(table.name, metadata, sa.Column("id", sa.Integer, primary_key=True), *columns)


@cache
def _sql_of(domains: Domains) -> Mapping[str, sa.Table]:
    tables, metadata = schema_of(domains).tables, sa.MetaData()
    return ByName(tables.kind, ((name, _declare(table, metadata)) for name, table in tables.items()))


@cache
def _columns_of(domains: Domains) -> Mapping[str, Sequence[str]]:
    tables = _sql_of(domains).items()
    return ByName(schema_of(domains).tables.kind, ((name, table.c.keys()) for name, table in tables))


# One engine, so that all worlds share its compiled statements; each connection is a database of its own.
_URL = "sqlite:///:memory:?check_same_thread=false"
_ENGINE = sa.create_engine(_URL, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")


class Author(NamedTuple):
    """Who makes a write, and by which action, if by one."""

    actor: Literal["player", "world"] = "world"
    action: str = ""
    phrase: str = ""
    record: int | None = None
    """The id of the one record that the action was done to."""


class Entry(NamedTuple):
    """One write, and the row as it was just before it; None if the write made it."""

    table: str
    id: int
    before: Row | None
    author: Author


class Store:
    def __init__(self, domains: Domains, original: "Store | None" = None) -> None:
        self.connection, self.sql = _ENGINE.connect(), _sql_of(domains)
        self._names = _columns_of(domains)
        self._sqlite = cast(sqlite3.Connection, self.connection.connection.driver_connection)
        self.originals: dict[tuple[str, int], Row | None] = {}
        """Each row written since the copy was made, as it was then; None if it is new."""
        self.history: list[Entry] = []
        """Every write since the copy was made, in order."""
        self._births: dict[tuple[str, int], int] = {}
        """Where in the history each new row was made, unless that has been taken back."""
        self.now = NOW
        """The time on what is written. A shift moves it on through the day, by the work done."""
        self._last_ids: dict[str, int] = dict(original._last_ids) if original else {}
        self._digest: hashlib._Hash = original._digest.copy() if original else hashlib.sha256()
        if original:
            original._sqlite.backup(self._sqlite)
        else:
            self.sql["user"].metadata.create_all(self.connection)

    @property
    def digest(self) -> str:
        """A hash of the starting state and of the rows that differ from it, however they came to."""
        digest = self._digest.copy()
        for key in sorted(self.originals):
            if (row := self.get(*key)) != self.originals[key]:
                digest.update(repr((key, row)).encode())
        return digest.hexdigest()

    @property
    def revision(self) -> int:
        return len(self.history)

    def made(self, table: str, since: int = 0) -> list[Row]:
        """The rows that the player has made since a revision and that still exist, oldest first."""
        theirs = (entry for entry in self.history[since:] if entry.author.actor == "player")
        ids = dict.fromkeys(entry.id for entry in theirs if entry.table == table and entry.before is None)
        return [row for id in ids if (row := self.get(table, id))]

    def was_made(self, table: str, id: int, since: int = 0) -> bool:
        """Whether `made` has that row, found without going through the history."""
        if not since <= (at := self._births.get((table, id), -1)) < self.revision:
            return False
        entry = self.history[at]
        return entry[:3] == (table, id, None) and entry.author.actor == "player"

    def next_id(self, table: str) -> int:
        """Ids are never used twice, so a new record cannot pass for a deleted one."""
        return self._last_ids.get(table, 0) + 1

    def select(self, statement: sa.Executable, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        result = self.connection.execute(statement, parameters)
        keys = tuple(result.keys())
        return [dict(zip(keys, row, strict=True)) for row in result.all()]

    def run(self, statement: str, *parameters: Value) -> list[tuple[Any, ...]]:
        """SQL as it stands, for what is asked at every step. It must change no row."""
        return self._sqlite.execute(statement, parameters).fetchall()

    def get(self, table: str, id: int) -> Row | None:
        names = self._names[table]
        found = self._sqlite.execute(f'SELECT * FROM "{table}" WHERE id = ?', [id]).fetchone()
        return dict(zip(names, found, strict=True)) if found else None

    def having(self, table: str, /, **equal: Value) -> list[Row]:
        """The rows with those stored values, oldest first. It is several times quicker than a query."""
        names, tests = self._names[table], " AND ".join(f'"{name}" = ?' for name in equal)
        found = self._sqlite.execute(f'SELECT * FROM "{table}" WHERE {tests} ORDER BY id', [*equal.values()])
        return [dict(zip(names, row, strict=True)) for row in found]

    def load(self, table: str, rows: Sequence[Row]) -> None:
        """Write rows that are part of the starting state, and so are in no history."""
        self._write(table, rows)
        self._digest.update(repr((table, [tuple(row.values()) for row in rows])).encode())

    def put(self, table: str, id: int, before: Row | None, after: Row | None, author: Author) -> None:
        """Add, change or remove a row."""
        self.originals.setdefault((table, id), before)
        if before is None:
            self._births[table, id] = self.revision
        self.history.append(Entry(table, id, before, author))
        self._set(table, id, after)

    def rewind(self, revision: int) -> None:
        """Take back the writes since a revision."""
        while self.revision > revision:
            table, id, before, _ = self.history.pop()
            self._set(table, id, before)

    def _set(self, table: str, id: int, row: Row | None) -> None:
        if row:
            self._write(table, [row])
        else:
            self._sqlite.execute(f'DELETE FROM "{table}" WHERE id = ?', [id])

    def _write(self, table: str, rows: Sequence[Row]) -> None:
        # Straight to the driver: SQLAlchemy takes longer to prepare a row than SQLite does to store it.
        names = self._names[table]
        statement = f'INSERT OR REPLACE INTO "{table}" VALUES ({", ".join("?" * len(names))})'
        self._sqlite.executemany(statement, map(itemgetter(*names), rows))
        self._last_ids[table] = max(self._last_ids.get(table, 0), *(row["id"] for row in rows))

    @contextmanager
    def rehearsal(self, since: int = 0) -> Iterator["Store"]:
        """The same database with no changes yet. What is written to it is taken back afterwards.

        Its history begins at the revision `since`."""
        trial = copy(self)
        trial.originals, trial.history, trial._last_ids = {}, self.history[since:], dict(self._last_ids)
        self._sqlite.execute("SAVEPOINT rehearsal")
        try:
            yield trial
        finally:
            self._sqlite.execute("ROLLBACK TO rehearsal")
            self._sqlite.execute("RELEASE rehearsal")

    def close(self) -> None:
        self.connection.close()
