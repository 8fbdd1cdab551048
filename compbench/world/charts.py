"""What a report shows: counts of records by label and series."""

from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import product

import sqlalchemy as sa

from compbench.world.query import Query, read_query
from compbench.world.selection import clauses
from compbench.world.tables import Field, Kind, Row, Value
from compbench.world.world import World


@dataclass(frozen=True)
class Mark:
    """One bar, slice or point. In a chart of a single series, the series is ""."""

    label: str
    series: str
    count: int
    percent: Decimal
    """Its share of the whole chart, to one decimal."""

    def __str__(self) -> str:
        return f"{self.label}{' / ' if self.series else ''}{self.series}: {self.count} ({self.percent}%)"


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


def chart(world: World, report: Row) -> Chart:
    """Labels are in alphabetical order, so that position says nothing of size."""
    table = world.tables[report["table"]]
    source = read_query(table, report["filter"] or "")
    fields = [table[name] for name in (report["group_by"], report["series_by"]) if name]
    columns = [world.store.sql[table.name].c[field.name] for field in fields]
    counted = [*clauses(world, source), *(column.is_not(None) for column in columns)]
    statement = sa.select(sa.func.count(), *columns).where(*counted).group_by(*columns)
    counts = Counter[tuple[str, str]]()
    for count, label, *series in world.store.connection.execute(statement):
        counts[_label(world, fields[0], label), _label(world, fields[1], *series) if series else ""] += count
    cells = product(sorted({label for label, _ in counts}), sorted({series for _, series in counts}))
    marks = tuple(Mark(*cell, counts[cell], _percent(counts[cell], counts.total())) for cell in cells)
    return Chart(report["title"], report["type"], source, marks)


def _label(world: World, field: Field, value: Value) -> str:
    """Dates are counted by month."""
    shown = world.show(field, value)
    return shown[:7] if field.kind in (Kind.DATE, Kind.MOMENT) else shown


def _percent(part: int, whole: int) -> Decimal:
    return (Decimal(100 * part) / whole).quantize(Decimal("0.1"), ROUND_HALF_UP)
