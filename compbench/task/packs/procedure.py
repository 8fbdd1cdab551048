"""Running a graph on a desk. Every value is read from a paper or a record, as text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from compbench.grading.answers import read_date, read_number
from compbench.task.checks.lines import line
from compbench.task.desk import Desk
from compbench.task.packs import nodes as n
from compbench.task.packs.graph import deeds, tables, type_of_field
from compbench.task.packs.nodes import Node, Paper
from compbench.task.packs.statements import statements
from compbench.world.query import Condition, Op, Query, where
from compbench.world.records import Record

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


class Defect(ValueError):
    """What keeps a task from being solved as it was planned. The kinds are WorkFactory's."""

    def __init__(self, kind: Kind, evidence: str, paper: Paper | None = None) -> None:
        super().__init__(kind, evidence, paper)
        self.kind, self.evidence, self.paper = kind, evidence, paper

    def __str__(self) -> str:
        return f"{self.kind}: {self.evidence}"


@dataclass(frozen=True)
class Act:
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


class Working:
    """Works out each term once, when it is first needed. `papers` has those that are in hand already."""

    def __init__(self, graph: Sequence[Node], desk: Desk, papers: Mapping[Paper, str]) -> None:
        self._graph, self._desk = graph, desk
        self._nodes = {node.term: node for node in graph}
        self.papers = dict(papers)
        self.values: dict[str, str] = {}
        self._lists: dict[str, list[Record]] = {}

    def acts(self) -> list[Act]:
        """Those on one record come together, so that its form is opened once."""
        acts = [act for deed in deeds(self._graph) for act in self._acts(deed)]
        subjects = [act.subject for act in acts]
        return sorted(acts, key=lambda act: subjects.index(act.subject))

    def paper(self, node: n.Given) -> str:
        if node.carrier not in self.papers:
            holder = Record("ticket", self.value(node.on) if node.on else "")
            match node.carrier:
                case "article":
                    self.papers["article"] = self._desk.read_article(node.place, node.place)
                case "note":
                    self.papers["note"] = "\n".join(self._desk.read_notes(holder))
                case "attachment":
                    self.papers["attachment"] = self._desk.read_attachment(holder, node.place)
        return self.papers.get(node.carrier, "")

    def value(self, term: str) -> str:
        if term not in self.values:
            node = self._node(term)
            self.values[term] = self._derive(node)
            if not isinstance(node, n.Given):
                self._desk.conclude(f"So the {term} is {self.values[term]}.")
        return self.values[term]

    def _node(self, term: str) -> Node:
        if term not in self._nodes:
            raise Defect(
                "broken derivation", f"Nothing says what the {term} is, or where to find it.", "protocol"
            )
        return self._nodes[term]

    def _derive(self, node: Node) -> str:
        match node:
            case n.Given():
                if not (stated := statements(self.paper(node), node.term)):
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
                return str(self._date(node.start) + (days if node.later else -days))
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
                query, bound = self._query(node.records), self._typed(node.bound, node.table, node.field)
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
        records, dated = (
            self._records(node.records, node.field),
            type_of_field(node.table, node.field) == "date",
        )
        if blank := [record for record in records if not record[node.field]]:
            raise Defect(
                "missing evidence", f"{blank[0]} has no {node.field} to work out the {node.term} by."
            )
        return {
            each.name: Decimal(date.fromisoformat(each[node.field]).toordinal())
            if dated
            else each.number(node.field)
            for each in records
        }

    def _field(self, record: Record, name: str) -> str:
        if not (text := self._desk.read(record, name)[name]):
            raise Defect("missing evidence", f"The {name} of {record} is empty.")
        return text

    def _number(self, term: str) -> Decimal:
        if len(readings := read_number(self.value(term))) != 1:
            raise self._vague(term)
        return min(readings)

    def _date(self, term: str) -> date:
        if len(readings := read_date(self.value(term))) != 1:
            raise self._vague(term)
        return min(readings)

    def _code(self, term: str) -> str:
        if " " in self.value(term):
            raise self._vague(term)
        return self.value(term)

    def _typed(self, term: str, table: str, name: str) -> str:
        """A value as it is typed into a field."""
        readers = {"amount": self._number, "date": self._date, "code": self._code}
        return str(readers.get(type_of_field(table, name), self.value)(term))

    def _vague(self, term: str) -> Defect:
        return Defect("underspecified request", f"The {term} is “{self.value(term)}”, which is no one value.")

    def _acts(self, deed: n.Deed) -> Iterator[Act]:
        match deed:
            case n.Update():
                values = {deed.field: self._typed(deed.value, deed.table, deed.field)}
                yield from (Act("update", name, values, deed.table) for name in self._targets(deed))
            case n.Annotate():
                values = {"text": self._code(deed.value)}
                yield from (Act("annotate", name, values, deed.table) for name in self._targets(deed))
            case n.Inherit():
                for record in self._records(deed.target, deed.via):
                    if not record[deed.via]:
                        raise Defect("missing evidence", f"The {deed.via} of {record} is empty.")
                    text = self._field(
                        Record(type_of_field(deed.table, deed.via), record[deed.via]), deed.source
                    )
                    yield Act("update", record.name, {deed.field: text}, deed.table)
            case n.Order():
                delivery = {
                    "requested_for": self.value(deed.recipient),
                    "cost_centre": self._code(deed.value),
                }
                yield Act("order", self.value(deed.item), delivery)
            case n.Answer():
                yield Act("answer", f"{self._number(deed.value):.2f}")

    def _targets(self, deed: n.Update | n.Annotate) -> list[str]:
        return [each.name for each in self._records(deed.target)] if deed.each else [self.value(deed.target)]


def _extreme(term: str, sizes: Mapping[str, Decimal], highest: bool) -> str:
    if not sizes:
        raise Defect("cannot be executed", f"Nothing qualifies as the {term}.")
    best = (max if highest else min)(sizes.values())
    first, *tied = (name for name, size in sizes.items() if size == best)
    if tied:
        raise Defect("underspecified request", f"{first} and {tied[0]} tie as the {term}.")
    return first
