"""Reading a protocol's prose back into a graph, with nothing to go on but the company's menu and labels."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from compbench.task.packs import nodes as n
from compbench.task.packs import phrases
from compbench.task.packs.nodes import Node
from compbench.task.packs.procedure import Defect
from compbench.task.packs.statements import sentences, statements, steps_of
from compbench.world.company import Company


def read_protocol(text: str, company: Company) -> list[Node]:
    steps = _Steps(company)
    for step in steps_of(text):
        steps.read(step)
    located = list(_locations(text))
    named = {node.term for node in (*steps.nodes, *located)}
    needed = dict.fromkeys(term for node in steps.nodes for term in node.inputs.values() if term not in named)
    own = [n.Given(term=term, carrier="protocol") for term in needed if statements(text, term)]
    return [*located, *own, *steps.nodes]


def _locations(text: str) -> Iterator[n.Given]:
    for sentence in sentences(text):
        for carrier, phrase in phrases.LOCATIONS.items():
            if found := phrase.pattern.fullmatch(sentence):
                for term in re.split(r"(?:^|, | and )the ", found["terms"])[1:]:
                    yield _built(n.Given, {**found.groupdict(), "carrier": carrier, "term": term}, sentence)


class _Steps:
    def __init__(self, company: Company) -> None:
        self.nodes: list[Node] = []
        self._company = company

    def read(self, step: str) -> None:
        """Of the phrases that fit, the one that ends soonest has not run on into the next sentence."""
        known = (*phrases.steps(), phrases.NAMING, phrases.CLOSING)
        while step:
            if not (fits := [(found, phrase) for phrase in known if (found := phrase.pattern.match(step))]):
                raise _unclear(step)
            found, phrase = min(fits, key=lambda fit: fit[0].end())
            if phrase is not phrases.CLOSING:
                self._take(phrase, {**found.groupdict(), **phrase.settles}, found[0])
            step = step[found.end() :].strip()

    def _take(self, phrase: phrases.Phrase, parts: dict[str, Any], sentence: str) -> None:
        if phrase is phrases.NAMING:
            self.nodes[-1] = self._in_hand(sentence).model_copy(update=parts)
            return
        if "records" in phrase.kind.model_fields:
            parts |= {"records": (listed := self._in_hand(sentence)).term, "table": listed.table}
        elif "menu" in parts:
            parts["table"] = self._table_at(parts["menu"])
        elif "target" in parts:
            parts["table"] = self._table_of(parts["target"])
        for slot in (slot for slot in ("field", "via") if parts.get(slot)):
            parts[slot] = self._field(parts["table"], parts[slot])
        if "source" in parts:
            other = self._company.tables[parts["table"]][parts["via"]].target
            parts["source"] = self._field(other, parts["source"])
        parts.setdefault("term", f"step {len(self.nodes)}")
        self.nodes.append(_built(phrase.kind, parts, sentence))

    def _in_hand(self, sentence: str) -> n.Listing:
        if not (self.nodes and isinstance(last := self.nodes[-1], n.Listing)):
            raise Defect("broken derivation", f"No list comes before “{sentence}”", "protocol")
        return last

    def _table_at(self, menu: str) -> str:
        for table in self._company.tables:
            if " > ".join(self._company.trails.get(f"/{table}", ())) == menu:
                return table
        raise Defect("cannot be executed", f"The menu has no list at {menu}.", "protocol")

    def _table_of(self, term: str) -> str:
        for node in self.nodes:
            if node.term == term and isinstance(node, n.Listing | n.Rank | n.Choose):
                return node.table
            if node.term == term and isinstance(node, n.LookUp):
                return self._company.tables[node.table][node.field].target
        raise Defect("broken derivation", f"No step says which records are the {term}.", "protocol")

    def _field(self, table: str, label: str) -> str:
        declared = self._company.tables.get(table)
        for field in declared.fields.values() if declared else ():
            if field.label == label:
                return field.name
        raise Defect("cannot be executed", f"The records have no field “{label}”.", "protocol")


def _built(kind: type[Any], parts: dict[str, Any], sentence: str) -> Any:
    try:
        return kind(**{name: value for name, value in parts.items() if name in kind.model_fields})
    except ValidationError:
        raise _unclear(sentence) from None


def _unclear(text: str) -> Defect:
    return Defect("underspecified request", f"It is not clear what this asks: “{text}”", "protocol")
