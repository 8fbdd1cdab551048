"""Ways to pick among records, which several families have."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from compbench.authoring import Condition, Op, Query, Record, Table, where

from . import Worded


@dataclass(frozen=True)
class Pick(Worded):
    """The first or the last record by one field. Its words have {} for the field's label."""

    field: str
    last: bool

    def labelled(self, table: Table) -> "Pick":
        return replace(self, words=self.words.format(table[self.field].label))

    def candidates(self, records: Sequence[Record]) -> list[Record]:
        """More than one if they tie."""
        sizes = [r.number(self.field) if r[self.field].startswith("$") else r[self.field] for r in records]
        extreme = (max if self.last else min)(sizes)
        return [record for record, size in zip(records, sizes, strict=True) if size == extreme]


def where_any(table: str, field: str, values: Sequence[str], **equal: object) -> Query:
    """As `where`, for the records that also have any of the values in a field."""
    return Query(table, tuple(where(table, **equal, **{field: value}).groups[0] for value in values))


def created_since(query: Query, day: date | str) -> Query:
    return query.narrowed(Condition("created", Op.AT_LEAST, str(day)))


def duplicates(records: Sequence[Record], field: str) -> list[list[Record]]:
    """The sets of two or more records that agree in a field."""
    by_value: dict[str, list[Record]] = {}
    for record in records:
        by_value.setdefault(record[field], []).append(record)
    return [alike for alike in by_value.values() if len(alike) > 1]
