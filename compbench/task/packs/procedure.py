"""Running a graph on a desk. Every value is read from a document or a record, as text."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal, TypeVar

from compbench.grading.answers import read_date, read_number
from compbench.task.checks.notation import line
from compbench.task.desk import Desk
from compbench.task.packs import nodes as n
from compbench.task.packs.domain import ordering, tables, type_of_field
from compbench.task.packs.graph import deliverables
from compbench.task.packs.nodes import Document, Node
from compbench.task.packs.statements import statements
from compbench.world.query import Condition, Op, Query, where
from compbench.world.records import Record

T = TypeVar("T")
Kind = Literal[
    "missing evidence",
    "sources disagree",
    "broken derivation",
    "underspecified request",
    "leak or shortcut",
    "cannot be executed",
    "a source contradicts itself",
    "a fact contradicts an authority",
]

_READERS: Mapping[str, Callable[[str], Collection[object]]] = {
    "amount": read_number,
    "date": read_date,
    "code": lambda text: text.split(" "),
}


class Defect(ValueError):
    """What keeps a task from being solved as it was planned. The kinds are WorkFactory's."""

    def __init__(self, kind: Kind, evidence: str, document: Document | None = None) -> None:
        super().__init__(kind, evidence, document)
        self.kind, self.evidence, self.document = kind, evidence, document

    def __str__(self) -> str:
        return f"{self.kind}: {self.evidence}"


@dataclass(frozen=True)
class DeskCall:
    verb: Literal["update", "annotate", "order", "answer"]
    subject: str
    values: Mapping[str, str] = field(default_factory=dict)
    table: str = ""

    def __str__(self) -> str:
        return line(f"{self.verb} {self.subject}", self.values)

    def do(self, desk: Desk) -> None:
        match self.verb:
            case "update":
                desk.update(Record(self.table, self.subject), **self.values)
            case "annotate":
                desk.annotate(Record(self.table, self.subject), self.values["text"])
            case "order":
                desk.order(self.subject, **self.values)
            case "answer":
                desk.answer(Decimal(self.subject))


class Solver:
    """Works out each term once, when it is first needed. `texts` has the documents that are in hand."""

    def __init__(self, graph: Sequence[Node], desk: Desk, texts: Mapping[Document, str]) -> None:
        self.graph, self._desk = graph, desk
        self._nodes = {node.term: node for node in graph}
        self.texts = dict(texts)
        self.values: dict[str, str] = {}
        self._lists: dict[str, list[Record]] = {}

    def calls(self) -> list[DeskCall]:
        """Those on one record come together, so that its form is opened once."""
        calls = [call for node in deliverables(self.graph) for call in self._calls(node)]
        subjects = [call.subject for call in calls]
        return sorted(calls, key=lambda call: subjects.index(call.subject))

    def result(self) -> tuple[str, ...]:
        """The calls, as the planner spells its own result."""
        return tuple(sorted(map(str, self.calls())))

    def document(self, node: n.Given) -> str:
        if node.carrier not in self.texts:
            holder = Record("ticket", self.value(node.on) if node.on else "")
            match node.carrier:
                case "article":
                    self.texts["article"] = self._desk.read_article(node.place, node.place)
                case "note":
                    self.texts["note"] = "\n".join(self._desk.read_notes(holder))
                case "attachment":
                    self.texts["attachment"] = self._desk.read_attachment(holder, node.place)
        return self.texts.get(node.carrier, "")

    def value(self, term: str) -> str:
        if term not in self.values:
            node = self._node(term)
            self.values[term] = self._derive(node)
            if not isinstance(node, n.Given):
                self._desk.conclude(f"So the {term} is {self.values[term]}.")
        return self.values[term]

    def _node(self, term: str) -> Node:
        if term not in self._nodes:
            evidence = f"Nothing says what the {term} is, or where to find it."
            raise Defect("broken derivation", evidence, "protocol")
        return self._nodes[term]

    def _derive(self, node: Node) -> str:
        match node:
            case n.Given():
                if not (stated := statements(self.document(node), node.term)):
                    evidence = f"The {node.carrier} should give the {node.term}, and does not."
                    raise Defect("missing evidence", evidence, node.carrier)
                return next(iter(stated.values()))
            case n.Peak():
                counts = {mark.label: Decimal(mark.count) for mark in self._desk.read_chart(node.report)}
                return _extreme(node.term, counts, node.highest)
            case n.LookUp():
                return self._field(Record(node.table, self.value(node.record)), node.field)
            case n.Aggregate(field=""):
                return str(len(self._records(node.records)))
            case n.Aggregate():
                return str(sum(self._sizes(node).values()))
            case n.Rank():
                return _extreme(node.term, self._sizes(node), node.highest)
            case n.Choose():
                bound = self._number(node.bound)
                return _extreme(node.term, {k: v for k, v in self._sizes(node).items() if v <= bound}, True)
            case n.Shift():
                days = timedelta(int(self._number(node.days)))
                return str(self._one(node.start, read_date) + (days if node.later else -days))
            case n.Remainder():
                return str(self._number(node.whole) - self._number(node.part))
            case n.Branch():
                applies = self._number(node.amount) > self._number(node.bound)
                return self.value(node.then if applies else node.otherwise)
            case n.Exemption():
                applies = self._field(Record(node.table, self.value(node.record)), node.field) == node.equals
                return self.value(node.then if applies else node.otherwise)
        raise Defect("broken derivation", f"The {node.term} is used as one value, and is none.", "protocol")

    def _query(self, term: str) -> Query:
        match node := self._node(term):
            case n.Find():
                return where(node.table, **{node.field: self.value(node.key) if node.key else node.equals})
            case n.Filter():
                condition = Condition(node.field, Op.IS if node.keep else Op.IS_NOT, node.equals)
                return self._query(node.records).narrowed(condition)
            case n.Threshold():
                query = self._query(node.records)
                bound = self._typed(node.bound, type_of_field(node.table, node.field))
                return query.narrowed(Condition(node.field, Op.ABOVE if node.above else Op.BELOW, bound))
        raise Defect("broken derivation", f"The {term} is used as a list, and is none.", "protocol")

    def _records(self, term: str, *fields: str) -> list[Record]:
        if term not in self._lists or any(name not in self._lists[term][0].fields for name in fields):
            query = self._query(term)
            if not (found := self._desk.find(query, *fields)):
                raise Defect("cannot be executed", f"No record has {query.words(tables()[query.table])}.")
            self._lists[term] = found
        return self._lists[term]

    def _sizes(self, node: n.Aggregate | n.Rank | n.Choose) -> dict[str, Decimal]:
        name, records = node.field, self._records(node.records, node.field)
        if blank := [record for record in records if not record[name]]:
            raise Defect("missing evidence", f"{blank[0]} has no {name} to work out the {node.term} by.")
        if type_of_field(node.table, name) == "date":
            return {each.name: Decimal(date.fromisoformat(each[name]).toordinal()) for each in records}
        return {each.name: each.number(name) for each in records}

    def _field(self, record: Record, name: str) -> str:
        return _filled(self._desk.read(record, name), name)

    def _one(self, term: str, read: Callable[[str], Collection[T]]) -> T:
        if len(readings := read(text := self.value(term))) != 1:
            raise Defect("underspecified request", f"The {term} is “{text}”, which is no one value.")
        return next(iter(readings))

    def _number(self, term: str) -> Decimal:
        return self._one(term, read_number)

    def _typed(self, term: str, type: str) -> str:
        """A value as it is typed into a field."""
        return str(self._one(term, _READERS[type])) if type in _READERS else self.value(term)

    def _calls(self, node: n.Deliverable) -> Iterator[DeskCall]:
        match node:
            case n.Update():
                values = {node.field: self._typed(node.value, type_of_field(node.table, node.field))}
                yield from (DeskCall("update", name, values, node.table) for name in self._targets(node))
            case n.Annotate():
                values = {"text": self._typed(node.value, "code")}
                yield from (DeskCall("annotate", name, values, node.table) for name in self._targets(node))
            case n.Inherit():
                for record in self._records(node.target, node.via):
                    other = Record(type_of_field(node.table, node.via), _filled(record, node.via))
                    values = {node.field: self._field(other, node.source)}
                    yield DeskCall("update", record.name, values, node.table)
            case n.Order():
                recipient, code = self.value(node.recipient), self._typed(node.value, "code")
                values = {ordering().recipient: recipient, ordering().code: code}
                yield DeskCall("order", self.value(node.item), values)
            case n.Answer():
                yield DeskCall("answer", f"{self._number(node.value):.2f}")

    def _targets(self, node: n.Update | n.Annotate) -> list[str]:
        return [each.name for each in self._records(node.target)] if node.each else [self.value(node.target)]


def _filled(record: Record, name: str) -> str:
    if not record[name]:
        raise Defect("missing evidence", f"The {name} of {record} is empty.")
    return record[name]


def _extreme(term: str, sizes: Mapping[str, Decimal], highest: bool) -> str:
    if not sizes:
        raise Defect("cannot be executed", f"Nothing qualifies as the {term}.")
    best = (max if highest else min)(sizes.values())
    first, *tied = (name for name, size in sizes.items() if size == best)
    if tied:
        raise Defect("underspecified request", f"{first} and {tied[0]} tie as the {term}.")
    return first
