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

from compbench.factory.knowledge import knowledge
from compbench.factory.planner import BadDraw
from compbench.task.checks.ledger import Ledger
from compbench.task.checks.notation import line
from compbench.task.packs import nodes as n
from compbench.task.packs.domain import ordering, type_of_field
from compbench.task.packs.graph import SCALARS, deliverables, types
from compbench.task.packs.nodes import Node
from compbench.world.clock import TODAY
from compbench.world.company import companies
from compbench.world.dice import Dice
from compbench.world.filler import company_world
from compbench.world.standard_fields import CLERK_ID
from compbench.world.tables import Kind, Row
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


def ground(graph: Sequence[Node], world: World, dice: Dice) -> tuple[dict[str, str], tuple[str, ...]]:
    """The value of every term but the lists, and the result."""
    grounder = _Grounder({node.term: node for node in graph}, types(graph), world, dice, {})
    result = tuple(sorted(each for node in deliverables(graph) for each in grounder.result_of(node)))
    terms = [term for term, value in grounder.values.items() if not isinstance(value, list)]
    return {term: grounder.text(term) for term in terms}, result


def another(type: str, term: str, world: World, dice: Dice, near: str) -> str:
    """A value that could be taken for the real one, for a distractor or another edition."""
    wanted = _USUAL.get(type)
    if type == "amount":
        cents = int(near.strip("$").replace(",", "").replace(".", ""))
        wanted = range(cents // 2, cents * 2 + 2_000)
    elif type == "date":
        wanted = range((day := date.fromisoformat(near).toordinal()) - 300, day)
    for _ in range(100):
        if (text := _spelt(type, _drawn(type, term, wanted, world, dice), world)) != near:
            return text
    raise BadDraw


@dataclass(frozen=True)
class _Grounder:
    nodes: Mapping[str, Node]
    types: Mapping[str, str]
    world: World
    dice: Dice
    values: dict[str, Any]

    def result_of(self, node: n.Deliverable) -> Iterator[str]:
        match node:
            case n.Update():
                type = self.types[node.value]
                value = self.value(node.value, self._later(node) if type == "date" else None)
                values = {node.field: f"{value / 100:.2f}" if type == "amount" else self.text(node.value)}
                yield from (line(f"update {name}", values) for name in self._targets(node))
            case n.Annotate():
                for name in self._targets(node):
                    yield line(f"annotate {name}", {"text": self.text(node.value)})
            case n.Inherit():
                other = type_of_field(node.table, node.via)
                for row in self._few(node.target):
                    value = self._read(other, self._read(node.table, row["id"], node.via), node.source)
                    text = _spelt(type_of_field(other, node.source), value, self.world)
                    yield line(f"update {self.world.name(node.table, row)}", {node.field: text})
            case n.Order():
                recipient, code, item = map(self.text, (node.recipient, node.value, node.item))
                yield line(f"order {item}", {ordering().recipient: recipient, ordering().code: code})
            case n.Answer():
                yield f"answer {self.value(node.value) / 100:.2f}"

    def text(self, term: str) -> str:
        return _spelt(self.types[term], self.value(term), self.world)

    def value(self, term: str, wanted: Wanted = None) -> Any:
        if term not in self.values:
            self.values[term] = self._derive(self.nodes[term], wanted)
        if wanted is not None and self.values[term] not in wanted:
            raise BadDraw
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
                fitting = {row["id"] for row in self._rows(node.table) if _among(row[node.field], wanted)}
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
        raise BadDraw

    def _list(self, term: str, size: int) -> list[Row]:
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
                self.value(node.bound, range(rows[at - 1][node.field] + 1, rows[at][node.field]))
                rows = rows[at:] if node.above else rows[:at]
            case _:
                raise BadDraw
        self.values[term] = rows
        return rows

    def _fork(self, node: n.Fork, wanted: Wanted) -> Any:
        applies = self.dice.chance(0.5)
        if isinstance(node, n.Branch):
            size = self.value(node.amount)
            self.value(node.bound, range(size // 2 + 1, size) if applies else range(size + 1, 2 * size + 2))
        else:
            fitting = {row["id"] for row in self._rows(node.table) if self._is(row, node) == applies}
            self.value(node.record, fitting)
        taken, other = (node.then, node.otherwise) if applies else (node.otherwise, node.then)
        value, elsewhere = self.value(taken, wanted), None
        if self.types[taken] in _USUAL:
            step = max(20, value // 2) if self.types[taken] != "date" else 200
            start = value + step // 2 if self.dice.chance(0.5) or value <= step else value - step
            elsewhere = range(start, start + step - step // 2)
        self.value(other, elsewhere)
        return value

    def _later(self, node: n.Update) -> range:
        """An extension must not bring a date forward."""
        table = _rows(self.world.company.key, node.table)
        rows = self._few(node.target) if node.each else [table[self.value(node.target)]]
        latest = max(_NOW, *(row[node.field] or 0 for row in rows))
        return range(latest + 150, latest + 550)

    def _offset(self, term: str, wanted: Wanted, by: int) -> int:
        """A value that is wanted only once it is moved by so much, or moving it could be skipped."""
        span = _moved(wanted or _USUAL[self.types[term]], -by)
        if wanted:
            span = span[:by] if by > 0 else span[by:]
        return int(self.value(term, span)) + by

    def _peak(self, node: n.Peak) -> int:
        for report in (each for each in knowledge().reports if each.title == node.report):
            rows = (row for row in self._rows(report.table) if row["state"] == report.state)
            ids = [row[report.by] for row in rows if row[report.by]]
            return int((max if node.highest else min)(sorted(set(ids)), key=ids.count))
        raise BadDraw

    def _targets(self, node: n.Update | n.Annotate) -> list[str]:
        if node.each:
            return [self.world.name(node.table, row) for row in self._few(node.target)]
        return [self.text(node.target)]

    def _few(self, term: str) -> list[Row]:
        return self._some(term, self.dice.randint(2, MOST_TARGETS), MOST_TARGETS)

    def _some(self, term: str, size: int, most: int = MOST_READ) -> list[Row]:
        if not 2 <= len(rows := self._list(term, size)) <= most:
            raise BadDraw
        return rows

    def _sorted(self, rows: Sequence[Row], field: str) -> list[Row]:
        if len(filled := [row for row in rows if row[field] is not None]) < 2:
            raise BadDraw
        return sorted(filled, key=lambda row: row[field])

    def _is(self, row: Row, node: n.Filter | n.Exemption) -> bool:
        field = self.world.tables[node.table].fields.get(node.field)
        return field is not None and self.world.show(field, row[node.field]) == node.equals

    def _read(self, table: str, id: int, field: str) -> Any:
        if (value := _rows(self.world.company.key, table)[id][field]) is None:
            raise BadDraw
        return value

    def _rows(self, table: str) -> Collection[Row]:
        return _rows(self.world.company.key, table).values()


@cache
def _rows(company: str, table: str) -> dict[int, Row]:
    """By id, with dates as ordinals."""
    world = company_world(companies()[company])
    dates = [name for name, field in world.tables[table].fields.items() if field.kind is Kind.DATE]
    return {
        row["id"]: row | {name: date.fromisoformat(row[name]).toordinal() for name in dates if row[name]}
        for row in Ledger(world).rows(table)
    }


def _among(value: Any, wanted: Wanted) -> bool:
    return value is not None and (wanted is None or value in wanted)


def _moved(wanted: Collection[int], by: int) -> range:
    if not isinstance(wanted, range):
        raise BadDraw
    return range(wanted.start + by, wanted.stop + by)


def _drawn(type: str, term: str, wanted: Wanted, world: World, dice: Dice) -> Any:
    if type == "code":
        looks = (look for words, look in knowledge().codes.items() if words in term)
        return dice.code(next(looks, "@@@-####"))
    if type == "ticket":  # the earlier one, which staging makes first
        return world.store.next_id("ticket")
    if type not in SCALARS:
        ids = (id for id, row in _rows(world.company.key, type).items() if row.get("active", True))
        choices: Sequence[int] = [id for id in ids if _among(id, wanted) and (type, id) != ("user", CLERK_ID)]
    else:
        span = _moved(_USUAL[type] if wanted is None else wanted, 0)
        # People name round figures.
        units = {"amount": (10_000, 1_000, 100), "days": (5, 1)}.get(type, (1,))
        spans = (range(-(-max(span.start, 1) // unit) * unit, span.stop, unit) for unit in units)
        choices = next(filter(None, spans), ())
    if not choices:
        raise BadDraw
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
