"""Giving a graph its values in one company, backward from the deliverable.

Each node is asked for a value within what its user can work with, and asks its inputs in turn: a cut-off date
must fall between two records, so the review date must lie a notice period from there. It works on the stored
rows, and shares no code with the procedure that solvers follow.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from compbench.domains.office.filler.codes import COST_CENTRE
from compbench.factory.lore import lore
from compbench.factory.planner import Unlucky
from compbench.task.checks.ledger import Ledger, Stored
from compbench.task.checks.lines import line
from compbench.task.packs import nodes as n
from compbench.task.packs.graph import SCALARS, deeds, type_of_field, types
from compbench.task.packs.nodes import Node
from compbench.world.clock import TODAY
from compbench.world.company import companies
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from compbench.world.standard_fields import CLERK_ID
from compbench.world.values import dollars
from compbench.world.world import World

MOST_TARGETS = 3
MOST_READ = 20

Wanted = Collection[int] | None
"""Dates are ordinals, amounts are cents, and records are ids."""

_NOW = TODAY.toordinal()
_USUAL = {
    "amount": range(5_000, 150_000),
    "date": range(_NOW - 90, _NOW + 90),
    "days": range(10, 121),
    "count": range(2, 12),
}


@dataclass(frozen=True)
class Grounded:
    values: Mapping[str, str]
    """Of every term but the lists."""
    result: tuple[str, ...]


def ground(graph: Sequence[Node], world: World, dice: Dice) -> Grounded:
    grounder = _Grounder({node.term: node for node in graph}, types(graph), world, dice, {})
    result = [each for deed in deeds(graph) for each in grounder.result_of(deed)]
    values = {
        term: grounder.text(term) for term, value in grounder.values.items() if not isinstance(value, list)
    }
    return Grounded(values, tuple(sorted(result)))


def another(type: str, term: str, world: World, dice: Dice, near: str) -> str:
    """A value that could be taken for the real one, for a distractor or another edition."""
    wanted = _USUAL.get(type)
    if type == "amount":
        wanted = range(
            (cents := int(near.strip("$").replace(",", "").replace(".", ""))) // 2, cents * 2 + 2_000
        )
    elif type == "date":
        wanted = range((day := date.fromisoformat(near).toordinal()) - 300, day)
    for _ in range(100):
        if (text := _spelt(type, _drawn(type, term, wanted, world, dice), world)) != near:
            return text
    raise Unlucky


@dataclass(frozen=True)
class _Grounder:
    nodes: Mapping[str, Node]
    types: Mapping[str, str]
    world: World
    dice: Dice
    values: dict[str, Any]

    def result_of(self, deed: n.Deed) -> Iterator[str]:
        match deed:
            case n.Update():
                self.value(deed.value, self._later(deed) if self.types[deed.value] == "date" else None)
                yield from (
                    line(f"update {name}", {deed.field: self._typed(deed.value)})
                    for name in self._targets(deed)
                )
            case n.Annotate():
                yield from (
                    line(f"annotate {name}", {"text": self.text(deed.value)}) for name in self._targets(deed)
                )
            case n.Inherit():
                other = type_of_field(deed.table, deed.via)
                for row in self._few(deed.target):
                    value = self._read(other, self._read(deed.table, row["id"], deed.via), deed.source)
                    text = _spelt(type_of_field(other, deed.source), value, self.world)
                    yield line(f"update {self.world.name(deed.table, row)}", {deed.field: text})
            case n.Order():
                delivery = {"requested_for": self.text(deed.recipient), "cost_centre": self.text(deed.value)}
                yield line(f"order {self.text(deed.item)}", delivery)
            case n.Answer():
                yield f"answer {self.value(deed.value) / 100:.2f}"

    def text(self, term: str) -> str:
        return _spelt(self.types[term], self.value(term), self.world)

    def value(self, term: str, wanted: Wanted = None) -> Any:
        if term not in self.values:
            self.values[term] = self._derive(self.nodes[term], wanted)
        if wanted is not None and self.values[term] not in wanted:
            raise Unlucky
        return self.values[term]

    def _derive(self, node: Node, wanted: Wanted) -> Any:
        match node:
            case n.Given():
                if node.on:
                    self.value(node.on)
                return _drawn(node.type, node.term, wanted, self.world, self.dice)
            case n.Peak():
                return self._peak(node)
            case n.LookUp():
                fitting = {
                    row["id"] for row in self._rows(node.table) if _among(_number(row, node.field), wanted)
                }
                return self._read(node.table, self.value(node.record, fitting), node.field)
            case n.Aggregate():
                rows = self._some(node.records, self.dice.randint(2, MOST_TARGETS))
                return sum(row[node.field] or 0 for row in rows) if node.field else len(rows)
            case n.Rank():
                rows = self._sorted(self._some(node.records, self.dice.randint(3, 7)), node.field)
                return rows[-1 if node.highest else 0]["id"]
            case n.Choose():
                rows = self._sorted(self._some(node.records, 10), node.field)
                at = self.dice.randrange(1, len(rows))
                self.value(node.bound, range(rows[at - 1][node.field] + 1, rows[at][node.field]))
                return rows[at - 1]["id"]
            case n.Shift():
                days = self.value(node.days) * (1 if node.later else -1)
                return self._offset(node.start, wanted, days)
            case n.Remainder():
                return self._offset(node.whole, wanted, -self.value(node.part))
            case n.Branch() | n.Exemption():
                return self._fork(node, wanted)
        raise Unlucky

    def _list(self, term: str, size: int) -> list[Stored]:
        """A threshold leaves that many records if it can."""
        if term in self.values:
            return list(self.values[term])
        match node := self.nodes[term]:
            case n.Find():
                equal = self.value(node.key) if node.key else node.equals
                rows = [row for row in self._rows(node.table) if row[node.field] == equal]
            case n.Filter():
                rows = [row for row in self._list(node.records, size + 2) if self._is(row, node) == node.keep]
            case n.Threshold():
                rows = self._sorted(self._list(node.records, 2 * size + 2), node.field)
                at = min(size, len(rows) - 1)
                at = len(rows) - at if node.above else at
                self.value(
                    node.bound, range(_number(rows[at - 1], node.field) + 1, _number(rows[at], node.field))
                )
                rows = rows[at:] if node.above else rows[:at]
            case _:
                raise Unlucky
        self.values[term] = rows
        return rows

    def _fork(self, node: n.Fork, wanted: Wanted) -> Any:
        applies = self.dice.chance(0.5)
        if isinstance(node, n.Branch):
            size = self.value(node.amount)
            self.value(node.bound, range(size // 2 + 1, size) if applies else range(size + 1, 2 * size + 2))
        else:
            self.value(
                node.record, {row["id"] for row in self._rows(node.table) if self._is(row, node) == applies}
            )
        taken, other = (node.then, node.otherwise) if applies else (node.otherwise, node.then)
        value, elsewhere = self.value(taken, wanted), None
        if self.types[taken] in _USUAL:
            step = max(20, value // 2) if self.types[taken] != "date" else 200
            elsewhere = (
                range(value + step // 2, value + step)
                if self.dice.chance(0.5) or value <= step
                else range(value - step, value - step // 2)
            )
        self.value(other, elsewhere)
        return value

    def _later(self, deed: n.Update) -> range:
        """An extension must not bring a date forward."""
        rows = (
            self._few(deed.target)
            if deed.each
            else [Ledger(self.world).row(deed.table, self.value(deed.target))]
        )
        latest = max(_NOW, *(_number(row, deed.field) or 0 for row in rows))
        return range(latest + 150, latest + 550)

    def _offset(self, term: str, wanted: Wanted, by: int) -> int:
        """A value that is wanted only once it is moved by so much, or moving it could be skipped."""
        span = _moved(wanted or _USUAL[self.types[term]], -by)
        if wanted:
            span = span[:by] if by > 0 else span[by:]
        return int(self.value(term, span)) + by

    def _peak(self, node: n.Peak) -> int:
        for report in (each for each in lore().reports if each.title == node.report):
            ids = [
                row[report.by]
                for row in self._rows(report.table)
                if row["state"] == report.state and row[report.by]
            ]
            return int((max if node.highest else min)(sorted(set(ids)), key=ids.count))
        raise Unlucky

    def _targets(self, deed: n.Update | n.Annotate) -> list[str]:
        if deed.each:
            return [self.world.name(deed.table, row) for row in self._few(deed.target)]
        return [self.text(deed.target)]

    def _few(self, term: str) -> list[Stored]:
        return self._some(term, self.dice.randint(2, MOST_TARGETS), MOST_TARGETS)

    def _some(self, term: str, size: int, most: int = MOST_READ) -> list[Stored]:
        if not 2 <= len(rows := self._list(term, size)) <= most:
            raise Unlucky
        return rows

    def _sorted(self, rows: Sequence[Stored], field: str) -> list[Stored]:
        if len(filled := [row for row in rows if row[field] is not None]) < 2:
            raise Unlucky
        return sorted(filled, key=lambda row: row[field])

    def _is(self, row: Stored, node: n.Filter | n.Exemption) -> bool:
        field = self.world.tables[node.table].fields.get(node.field)
        return field is not None and self.world.show(field, row[node.field]) == node.equals

    def _read(self, table: str, id: int, field: str) -> Any:
        if (value := _number(Ledger(self.world).row(table, id), field)) is None:
            raise Unlucky
        return value

    def _typed(self, term: str) -> str:
        return f"{self.value(term) / 100:.2f}" if self.types[term] == "amount" else self.text(term)

    def _rows(self, table: str) -> list[Stored]:
        return _rows(self.world.company.key, table)


@cache
def _rows(company: str, table: str) -> list[Stored]:
    return Ledger(company_world(companies()[company])).rows(table)


def _number(row: Stored, field: str) -> Any:
    dated = row[field] and type_of_field(row.table, field) == "date"
    return date.fromisoformat(row[field]).toordinal() if dated else row[field]


def _among(value: Any, wanted: Wanted) -> bool:
    return value is not None and (wanted is None or value in wanted)


def _moved(wanted: Collection[int], by: int) -> range:
    if not isinstance(wanted, range):
        raise Unlucky
    return range(wanted.start + by, wanted.stop + by)


def _drawn(type: str, term: str, wanted: Wanted, world: World, dice: Dice) -> Any:
    if type == "code":
        return dice.code(COST_CENTRE if "cost centre" in term else "@@@-####")
    if type == "ticket":  # the earlier one, which staging makes first
        return world.store.next_id("ticket")
    if type not in SCALARS:
        rows = [
            row
            for row in _rows(world.company.key, type)
            if row.get("active", True) and _among(row["id"], wanted)
        ]
        choices: Sequence[int] = [row["id"] for row in rows if (type, row["id"]) != ("user", CLERK_ID)]
    else:
        span = _moved(_USUAL[type] if wanted is None else wanted, 0)
        # People name round figures.
        units = {"amount": (10_000, 1_000, 100), "days": (5, 1)}.get(type, (1,))
        spans = (range(-(-max(span.start, 1) // unit) * unit, span.stop, unit) for unit in units)
        choices = next(filter(None, spans), ())
    if not choices:
        raise Unlucky
    return dice.choice(choices)


def _spelt(type: str, value: Any, world: World) -> str:
    match type:
        case "amount":
            return dollars(value)
        case "date":
            return date.fromordinal(value).isoformat()
        case "ticket":
            return f"TKT{value:07}"
    return str(value) if type in (*SCALARS, "choice") else world.directory(type).names[value]
