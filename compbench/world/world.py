"""The record service. Every write, from a page or a task, passes through the rules here."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

import sqlalchemy as sa

from compbench.world import values
from compbench.world.company import Company
from compbench.world.core_tables import ATTACHED, HISTORY
from compbench.world.names import Directory
from compbench.world.roles import SYSTEM, VERBS, Role
from compbench.world.standard_fields import CLERK_ID
from compbench.world.store import Author, Store
from compbench.world.tables import Field, Kind, Row, Table, Value


class Refused(Exception):
    """A write that the rules forbid. Nothing was changed."""


class Forbidden(Refused):
    """The role lacks the permission."""


class TimedOut(Exception):
    """The application gave up waiting for a write, which may have been made all the same."""


class Invalid(Refused):
    def __init__(self, complaints: Mapping[str, str]) -> None:
        super().__init__(" ".join(f"{field}: {complaint}" for field, complaint in complaints.items()))
        self.complaints = complaints

    def words(self, table: Table) -> str:
        return " ".join(f"{table[name].label}: {complaint}" for name, complaint in self.complaints.items())


class NotFound(LookupError):
    pass


@dataclass(frozen=True)
class World:
    """One company's records, as seen by someone in a role. Values go in and come out as text."""

    company: Company
    tables: Mapping[str, Table]
    role: Role
    store: Store
    author: Author
    _directories: dict[str, Directory]

    @classmethod
    def empty(cls, company: Company) -> Self:
        return cls(company, company.tables, SYSTEM, Store(company.domains), Author(), {})

    def copy(self) -> Self:
        """A private world that starts from this one's state, with no changes yet."""
        store = Store(self.company.domains, self.store)
        for directory in self._directories.values():
            directory.owner = None
        return replace(self, store=store, _directories=dict(self._directories))

    @contextmanager
    def rehearsal(self, since: int = 0) -> Iterator[Self]:
        """This world, with no changes yet. What is written to it is taken back afterwards."""
        with self.store.rehearsal(since) as store:
            yield replace(self, store=store, _directories=dict(self._directories))

    @contextmanager
    def as_of(self, revision: int) -> Iterator[Self]:
        """This world's records as they were at a revision of its store. It has no history."""
        with self.rehearsal(since=revision) as past:
            past.rewind(0)
            yield past

    def rewind(self, revision: int) -> None:
        for entry in self.store.history[revision:]:
            self._directories.pop(entry.table, None)
        self.store.rewind(revision)

    def for_player(self) -> Self:
        """As the clerk has it. What is written from here on is recorded as the player's."""
        return replace(self, role=self.company.declared.clerk, author=Author("player"))

    def acting_as(self, role: Role) -> Self:
        return replace(self, role=role)

    def close(self) -> None:
        self.store.close()

    def get(self, table: str, id: int) -> Row:
        if (row := self.store.get(table, id)) is None:
            raise NotFound(f"There is no such {self.tables[table].label.lower()}. It may have been deleted.")
        return row

    def named(self, table: str, name: str) -> Row:
        return self.get(table, self.directory(table).find(name, self.tables[table]) or 0)

    def directory(self, table: str) -> Directory:
        if table not in self._directories:
            self._directories[table] = Directory.of(self.store, self.tables[table])
        return self._directories[table]

    def name(self, table: str, row: Row) -> str:
        declared = self.tables[table]
        return self.directory(table).names[row["id"]] if declared.qualifier else str(row[declared.title])

    def show(self, field: Field, value: Value) -> str:
        if field.kind is Kind.REFERENCE and value is not None:
            return self.directory(field.target).names[int(value)]
        return values.show(field, value)

    def texts(self, table: str, row: Row, fields: Iterable[str] | None = None) -> dict[str, str]:
        """Those fields of a row, or else all, as the pages show them."""
        ours = self.tables[table].fields
        return {name: self.show(ours[name], row[name]) for name in (ours if fields is None else fields)}

    def parse(self, field: Field, text: str) -> Value:
        if field.kind is Kind.REFERENCE:
            return self.directory(field.target).find(text, self.tables[field.target])
        return values.parse(field, text)

    def require(self, verb: str, table: str) -> None:
        plural = self.tables[table].plural.lower()
        if not self.role.may(verb, table):
            refused = f"{verb} {plural}" if verb in VERBS else f"use {verb.replace('_', ' ')} on {plural}"
            raise Forbidden(f"Your role ({self.role.name}) may not {refused}.")

    def create(self, table: str, texts: Mapping[str, str]) -> Row:
        self.require("create", table)
        return self._write(table, None, texts)

    def update(self, table: str, id: int, texts: Mapping[str, str]) -> Row:
        self.require("update", table)
        return self._write(table, self.get(table, id), texts)

    def delete(self, table: str, id: int) -> None:
        self.require("delete", table)
        row, referrers = self.get(table, id), list(self._referrers(table, id))
        if holders := [other for other, each in referrers if not self._is_void(other, each)]:
            *others, last = (self.tables[other].plural for other in dict.fromkeys(holders))
            where = f"{', '.join(others)} and {last}" if others else last
            raise Refused(f"{self.name(table, row)} cannot be deleted while records in {where} refer to it.")
        for each in (*referrers, (table, row)):
            self._remove(*each)

    def annotate(self, table: str, id: int, text: str) -> Row:
        self.require("annotate", table)
        self.get(table, id)
        now = values.spell(self.store.now)
        return self._write("note", None, {"table": table, "record": str(id), "text": text, "written": now})

    def own_notes(self, table: str, id: int, since: int = 0) -> list[Row]:
        """The work notes added to a record in this copy of the world, oldest first."""
        return [it for it in self.attached("note", table, id) if self.store.was_made("note", it["id"], since)]

    def delete_note(self, id: int) -> None:
        note = self.get("note", id)
        self.require("annotate", note["table"])
        if note not in self.own_notes(note["table"], note["record"]):
            raise Forbidden("You may delete only the work notes that you have added.")
        self._remove("note", note)

    def attached(self, kind: str, table: str, id: int) -> list[Row]:
        """A record's work notes, attachments, documents or history, oldest first."""
        return self.store.having(kind, record=id, table=table) if kind in self.tables else []

    def load(self, table: str, rows: Iterable[Row]) -> None:
        """Add many records to the starting state, given as stored values with their ids."""
        declared = self.tables[table]
        blank = self._blank(declared)
        self.store.load(table, [_settle(declared, blank | dict(row), {}) for row in rows])
        self._directories.pop(table, None)

    def put(self, table: str, stored: Row) -> Row:
        """Add or change a record, given as stored values, with no check of rights and no entry in History."""
        declared, id = self.tables[table], stored.get("id") or self.store.next_id(table)
        before = self.store.get(table, id)
        row = _settle(declared, {**(before or self._blank(declared)), **stored, "id": id}, {})
        self._store(declared, before, row)
        return row

    def _write(self, table: str, before: Row | None, texts: Mapping[str, str]) -> Row:
        declared = self.tables[table]
        row: dict[str, Any] = dict(before or self._blank(declared) | {"id": self.store.next_id(table)})
        complaints = {}
        for name, text in texts.items():
            try:
                row[name] = self._accept(declared, name, text, row)
            except values.BadValue as error:
                complaints[name] = str(error)
        _settle(declared, row, complaints)
        self._store(declared, before, row)
        if before and HISTORY.name in self.tables:
            self._note_changes(declared, before, row)
        return row

    def _store(self, table: Table, before: Row | None, row: Row) -> None:
        self.store.put(table.name, row["id"], before, row, self.author)
        if before and all(row[key] == before[key] for key in (table.title, table.qualifier) if key):
            return
        if (directory := self._directories.pop(table.name, None)) and not (before or table.qualifier):
            self._directories[table.name] = directory.adding(self.store, row["id"], row[table.title])

    def _note_changes(self, table: Table, before: Row, row: Row) -> None:
        entry = {"table": table.name, "record": row["id"], "author": CLERK_ID}
        for name in (name for name in table.fields if row[name] != before[name]):
            was, now = (self.show(table[name], side[name]) for side in (before, row))
            told = {"written": values.spell(self.store.now), "field": name, "before": was, "after": now}
            self.put(HISTORY.name, entry | told)

    def _accept(self, table: Table, name: str, text: str, row: Row) -> Value:
        if name not in table.fields:
            raise values.BadValue(f"There is no such field in {table.plural}.")
        field = table[name]
        if not (field.editable or self.role.system):
            raise values.BadValue("This field is read-only.")
        value = self.parse(field, text)
        if field.unique and value not in (None, row[name]):
            sql = self.store.sql[table.name]
            if self.store.select(sa.select(sql.c.id).where(sql.c[name] == value, sql.c.id != row["id"])):
                raise values.BadValue(f"Another {table.label.lower()} record already has “{value}”.")
        return value

    def _referrers(self, table: str, id: int) -> Iterator[tuple[str, Row]]:
        for other in self.company.declared.tables.values():
            sql = self.store.sql[other.name]
            if links := [sql.c[field.name] == id for field in other.fields.values() if field.target == table]:
                itself = sql.c.id == id if other.name == table else sa.false()
                rows = self.store.select(sa.select(sql).where(sa.or_(*links), ~itself))
                yield from ((other.name, row) for row in rows)

    def _is_void(self, table: str, row: Row) -> bool:
        void = self.tables[table].void
        return void is not None and row[void[0]] == void[1] and self.store.was_made(table, row["id"])

    def _remove(self, table: str, row: Row) -> None:
        for kind in ATTACHED:
            for each in self.attached(kind, table, row["id"]):
                self.store.put(kind, each["id"], each, None, self.author)
        self.store.put(table, row["id"], row, None, self.author)
        self._directories.pop(table, None)

    def _blank(self, table: Table) -> dict[str, Value]:
        """A new row. It has the columns of fields that this company leaves out, which no page shows."""
        defaults = {name: field.default for name, field in table.fields.items()}
        return dict.fromkeys(self.store.sql[table.name].c.keys()) | defaults


def _settle(table: Table, row: dict[str, Value], complaints: dict[str, str]) -> Row:
    """Apply the declared rules to a row, in place."""
    for name, field in table.fields.items():
        if field.when and not field.applies(row):
            row[name] = field.default
            complaints.pop(name, None)
        elif field.mandatory and row[name] is None:
            complaints.setdefault(name, "This field is mandatory.")
    if not complaints and table.check:
        complaints.update(table.check(row))
    if complaints:
        raise Invalid(complaints)
    for name, field in table.fields.items():
        if field.derive:
            row[name] = field.derive(row)
    return row
