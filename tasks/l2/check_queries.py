"""For the checks: filters, charts and missing things, worked out row by row and not by the query engine."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from compbench.authoring import Claim, Condition, Kind, Ledger, Op, Stored, Table, only, read_query

from .reporting_periods import Period


def _meeting_one(ledger: Ledger, rows: Sequence[Stored], condition: Condition) -> list[Stored]:
    """The rows that meet a condition. An empty field "is not" any value, and is neither more nor less."""
    if not rows:
        return []
    field, op, text = ledger.world.tables[rows[0].table][condition.field], condition.op, condition.value
    if op in (Op.EMPTY, Op.FILLED):
        return [row for row in rows if (row[field.name] is None) == (op is Op.EMPTY)]
    values = [row[field.name] for row in rows]
    wanted: str | int | Decimal
    if field.target and op in (Op.IS, Op.IS_NOT):
        wanted = ledger.named(field.target, text)["id"]
    elif field.kind in (Kind.INTEGER, Kind.MONEY):
        wanted = Decimal(text.strip("$").replace(",", "")) * (100 if field.kind is Kind.MONEY else 1)
    elif field.kind is Kind.BOOLEAN:
        wanted = text == "Yes"
    else:
        wanted = text.lower()
        if field.target:
            title = ledger.world.tables[field.target].title
            titles = {row["id"]: row[title] for row in ledger.rows(field.target)}
            values = [titles.get(value) for value in values]
        # A day stands for all of its moments.
        length = len(text) if field.kind is Kind.MOMENT else None
        values = [value and value.lower()[:length] for value in values]
    holds: Callable[[Any], bool] = {
        Op.IS: lambda value: value == wanted,
        Op.IS_NOT: lambda value: value != wanted,
        Op.CONTAINS: lambda value: wanted in value,
        Op.LACKS: lambda value: wanted not in value,
        Op.STARTS: lambda value: value.startswith(wanted),
        Op.BELOW: lambda value: value < wanted,
        Op.ABOVE: lambda value: value > wanted,
        Op.AT_MOST: lambda value: value <= wanted,
        Op.AT_LEAST: lambda value: value >= wanted,
    }[op]
    if_empty = op in (Op.IS_NOT, Op.LACKS)
    return [row for row, its in zip(rows, values, strict=True) if (if_empty if its is None else holds(its))]


def meeting(ledger: Ledger, rows: Sequence[Stored], groups: Iterable[Iterable[Condition]]) -> list[Stored]:
    """The rows that meet every condition of any one group."""
    ids = set()
    for group in groups:
        left = rows
        for condition in group:
            left = _meeting_one(ledger, left, condition)
        ids |= {row["id"] for row in left}
    return [row for row in rows if row["id"] in ids]


def in_period(ledger: Ledger, table: Table, period: Period) -> list[Stored]:
    first, last = period.first.isoformat(), period.last.isoformat()
    return [row for row in ledger.rows(table.name) if first <= (row[period.field.name] or "") <= last]


def chart(ledger: Ledger, title: str) -> Counter[int]:
    """A report's count for each record that it groups by."""
    report = only(ledger.rows("report", title=title), f"the report “{title}”")
    source = read_query(ledger.world.tables[report["table"]], report["filter"])
    columns = {report["group_by"], *(condition.field for group in source.groups for condition in group)}
    rows = meeting(ledger, ledger.rows(source.table, *columns), source.groups)
    return Counter(row[report["group_by"]] for row in rows if row[report["group_by"]])


def obstacles(ledger: Ledger, table: Table, asked: Iterable[tuple[str, str]]) -> Iterator[Claim]:
    """Each field of a request that this company lacks, and each record that it names in vain."""
    for name, text in asked:
        if name not in ledger.world.tables[table.name].fields:
            yield Claim("blocked", table[name].label)
        elif table[name].target and text and not ledger.has(table[name].target, text):
            yield Claim("blocked", text)


def named_by(conditions: Iterable[Condition]) -> list[tuple[str, str]]:
    return [(each.field, each.value if each.op in (Op.IS, Op.IS_NOT) else "") for each in conditions]
