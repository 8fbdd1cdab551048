"""What a report shows: counts of records by label and series."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

import sqlalchemy as sa

from compbench.world.query import Query, read_query
from compbench.world.records import World
from compbench.world.schema import Field, Kind, Row, Value
from compbench.world.selection import clauses
from compbench.world.store import SQL


@dataclass(frozen=True)
class Mark:
    """One bar, slice or point. In a chart of a single series, the series is ""."""

    label: str
    series: str
    count: int


@dataclass(frozen=True)
class Chart:
    title: str
    type: str
    source: Query
    marks: tuple[Mark, ...]

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(mark.label for mark in self.marks))

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(mark.series for mark in self.marks))

    def counts(self, series: str = "") -> Mapping[str, int]:
        return {mark.label: mark.count for mark in self.marks if mark.series == series}

    def percent(self, mark: Mark) -> Decimal:
        """The mark's share of the whole chart, to one decimal."""
        share = Decimal(100 * mark.count) / sum(mark.count for mark in self.marks)
        return share.quantize(Decimal("0.1"), ROUND_HALF_UP)


def chart(world: World, report: Row) -> Chart:
    """Labels are in alphabetical order, so that position says nothing of size."""
    table = world.tables[report["table"]]
    source = read_query(table, report["filter"] or "")
    fields = [table[name] for name in (report["group_by"], report["series_by"]) if name]
    columns = [SQL[table.name].c[field.name] for field in fields]
    statement = (
        sa.select(sa.func.count(), *columns)
        .where(*clauses(world, source), *(column.is_not(None) for column in columns))
        .group_by(*columns)
    )
    counts = Counter[tuple[str, str]]()
    for count, *keys in world.store.connection.execute(statement):
        label, series, *_ = [_label(world, field, key) for field, key in zip(fields, keys, strict=True)] + [
            ""
        ]
        counts[label, series] += count
    labels, serieses = (sorted({key[axis] for key in counts}) for axis in (0, 1))
    marks = tuple(Mark(label, series, counts[label, series]) for label in labels for series in serieses)
    return Chart(report["title"], report["type"], source, marks)


def _label(world: World, field: Field, value: Value) -> str:
    """Dates are counted by month."""
    shown = world.show(field, value)
    return shown[:7] if field.kind in (Kind.DATE, Kind.MOMENT) else shown
