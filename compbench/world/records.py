"""Records by name and as text, which is how tasks and actions see them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation

from compbench.world.company import Company
from compbench.world.query import Query
from compbench.world.selection import select
from compbench.world.tables import ByName, Row
from compbench.world.values import BadValue, spelt
from compbench.world.world import World


@dataclass(frozen=True)
class Record:
    """A record as the pages show it: its name, and the text of the fields that were read."""

    table: str
    name: str
    fields: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __getitem__(self, name: str) -> str:
        known = (
            self.fields
            if name in self.fields
            else ByName(f"field that was read of {self}", self.fields.items())
        )
        return known[name]

    def number(self, name: str) -> Decimal:
        try:
            return Decimal(self[name].replace(",", "").removeprefix("$"))
        except InvalidOperation:
            raise BadValue(f"The {name} of {self} is no number: “{self[name]}”.") from None

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Records:
    """A value may be text as a clerk would type it, a number, a date, a boolean or a record."""

    world: World

    @property
    def company(self) -> Company:
        return self.world.company

    def find(self, query: Query, *fields: str, limit: int | None = None) -> list[Record]:
        return [self.record(query.table, row, fields) for row in select(self.world, query, limit=limit)]

    def read(self, record: Record, *fields: str) -> Record:
        return self.record(record.table, self.row(record), fields)

    def create(self, table: str, /, **values: object) -> Record:
        return self.record(table, self.world.create(table, spelt(values)))

    def update(self, record: Record, /, **values: object) -> None:
        self.world.update(record.table, self.row(record)["id"], spelt(values))

    def delete(self, record: Record) -> None:
        self.world.delete(record.table, self.row(record)["id"])

    def row(self, record: Record) -> Row:
        return self.world.named(record.table, record.name)

    def record(self, table: str, row: Row, fields: Iterable[str] = ()) -> Record:
        return Record(table, self.world.name(table, row), self.world.texts(table, row, fields))
