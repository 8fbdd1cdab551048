"""Planning a graph backward: from the deliverable to what it needs, and on to what that needs.

It knows no company and no value. Every node is either given a carrier or derived from further nodes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from compbench.factory.knowledge import Intent, SideList, knowledge
from compbench.task.packs import nodes as n
from compbench.task.packs.domain import ordering, tables, type_of_field
from compbench.task.packs.graph import SCALARS
from compbench.task.packs.nodes import Document, Node
from compbench.world.dice import Dice

EARLIER_TICKET = "planning ticket"

_FACTS: dict[Document, float] = {"ticket": 5, "note": 2, "attachment": 2, "requester": 1.5}
_RULES: dict[Document, float] = {"protocol": 4, "article": 4, "note": 1, "attachment": 1}
_FILES = ("agreed-terms.txt", "meeting-summary.txt", "approval.txt")

N = TypeVar("N", bound=Node)
Production = Callable[[str, int], Node]
"""Derives a term, in up to so many inferences."""


class BadDraw(Exception):
    """The dice led to a dead end. Another throw may not."""


def plan(intent: Intent, dice: Dice, depth: int, breadth: int) -> tuple[Node, ...]:
    planner = _Planner(intent, dice, {}, dice.choice(_FILES))
    planner.deliver(depth, breadth)
    return tuple(node for node in planner.nodes.values() if node)


@dataclass(frozen=True)
class _Planner:
    intent: Intent
    dice: Dice
    nodes: dict[str, Node | None]
    """A term is reserved, as None, while its inputs are planned."""
    file: str

    def deliver(self, depth: int, breadth: int) -> None:
        work, table, each = self.intent.work, self.intent.list.table, not self.intent.list.rank
        final_steps = [not each, work.via and work.op == "order", work.op == "answer", work.out_of]
        selected = self._selected(max(depth - 1 - sum(map(bool, final_steps)), 0), breadth)
        aside = self.dice.randint(0, min(2, max(0, depth - 2)))
        on: dict[str, Any] = {"table": table, "target": selected.term}
        match work.op:
            case "update":
                value = self.need(type_of_field(table, work.field), work.term, aside)
                self._add(n.Update(term="the change", field=work.field, each=each, value=value, **on))
            case "inherit":
                fields = work.model_dump(include={"field", "via", "source"})
                self._add(n.Inherit(term="the change", **fields, **on))
            case "order":
                self._order(selected.term, aside)
                return
            case "answer":
                total = "amount charged" if work.out_of else work.term
                self._from(selected, n.Aggregate, work.field, total)
                if work.out_of:
                    whole = self.need("amount", work.out_of, aside)
                    self._add(n.Remainder(term=work.term, whole=whole, part=total))
                self._add(n.Answer(term="the answer", value=work.term))
        # The protocol's own code goes on the work, so that no other edition of it will do.
        on |= {"term": "the stamp", "each": each, "value": self._given("code", self.intent.code, "protocol")}
        self._add(n.Update(field=self.intent.stamp, **on) if self.intent.stamp else n.Annotate(**on))

    def need(self, type: str, term: str, depth: int) -> str:
        self._reserve(term)
        if depth and (productions := list(self._productions(type, term, depth))):
            return self._add(self.dice.choice(productions)(term, depth)).term
        return self._given(type, term, self._carrier(type))

    def _selected(self, depth: int, breadth: int) -> n.OfField:
        """The scope and then `breadth` conditions. One of their inputs is as deep as is asked for."""
        selection, dice, table = self.intent.list, self.dice, self.intent.list.table
        bounds = dice.sample(selection.bounds, dice.randint(1, min(breadth, len(selection.bounds))))
        choices = dice.sample(selection.choices, min(breadth - len(bounds), len(selection.choices)))
        depths = dice.sample([depth, *(dice.randint(0, min(depth, 1)) for _ in bounds)], 1 + len(bounds))
        listed = self._scoped(table, dice.choice(selection.scopes), selection.only, depths.pop())
        for field in choices:
            spared = dice.choice(tables()[table][field].choices)
            listed = self._from(listed, n.Filter, field, equals=spared, keep=False)
        above = dict[str, bool]()
        for field in bounds:
            bound = self._fresh(type := type_of_field(table, field), type, depths.pop())
            term = selection.term if field == bounds[-1] and not selection.rank else ""
            above[field] = dice.chance(0.5)
            listed = self._from(listed, n.Threshold, field, term, bound=bound, above=above[field])
        if not selection.rank:
            return listed
        # Picking from the far end of a threshold would make the threshold idle.
        highest = not above.get(selection.rank, dice.chance(0.5))
        return self._from(listed, n.Rank, selection.rank, selection.term, highest=highest)

    def _order(self, recipient: str, depth: int) -> None:
        work, table, action = self.intent.work, self.intent.list.table, ordering().action
        if work.via:
            holder = n.LookUp(term="participant", table=table, field=work.via, record=recipient)
            recipient = self._add(holder).term
        offered = self._find(action.table, ordering().category, equals=self.dice.choice(work.categories))
        for condition in action.precondition:
            offered = self._from(offered, n.Filter, condition.field, equals=condition.value, keep=True)
        limit = self.need("amount", "price limit", depth)
        item = self._from(offered, n.Choose, ordering().price, work.term, bound=limit)
        code = self._given("code", self.intent.code, "protocol")
        self._add(n.Order(term="the order", item=item.term, recipient=recipient, value=code))

    def _productions(self, type: str, term: str, depth: int) -> Iterator[Production]:
        known = knowledge()
        links = [link.split(".") for link in known.links]
        if ways := [(table, field) for table, field in links if type_of_field(table, field) == type]:
            yield from [partial(self._look_up, *self.dice.choice(ways))] * (1 if type in SCALARS else 3)
        if depth == 1 and (reports := [r for r in known.reports if type_of_field(r.table, r.by) == type]):
            used = [node.report for node in self._planned(n.Peak)]
            unused = [each.title for each in reports if each.title not in used]
            report, highest = self.dice.choice(unused or [reports[0].title]), self.dice.chance(0.6)
            yield from [lambda term, _: n.Peak(term=term, report=report, table=type, highest=highest)] * 2
        if depth > 1:
            yield from (partial(self._pick, side) for side in known.lists if side.table == type)
        # A shift of a shift would be deeper on paper only.
        if type == "date" and term not in known.terms["start"]:
            yield from [self._shift] * 3
        if type == "amount" and term not in known.terms["whole"]:
            yield from [self._remainder] * 2
        if type in ("amount", "days", "code") or term == self.intent.work.term:
            yield partial(self._exemption if depth < 3 or self.dice.chance(0.3) else self._branch, type)

    def _look_up(self, table: str, field: str, term: str, depth: int) -> Node:
        record = self._fresh(table, table, depth - 1)
        if any((node.table, node.field) == (table, field) for node in self._planned(n.Find)):
            raise BadDraw  # it would read back what the record was found by
        return n.LookUp(term=term, table=table, field=field, record=record)

    def _pick(self, side: SideList, term: str, depth: int) -> Node:
        listed = self._scoped(side.table, side.scope, side.only, depth - 2)
        return self._from(listed, n.Rank, side.field, term, highest=self.dice.chance(0.5))

    def _shift(self, term: str, depth: int) -> Node:
        of_start, of_days = self.dice.sample([depth - 1, 0], 2)
        start, days = self._fresh("date", "start", of_start), self._fresh("days", "days", of_days)
        later = term == self.intent.work.term or self.dice.chance(0.3)
        return n.Shift(term=term, start=start, days=days, later=later)

    def _remainder(self, term: str, depth: int) -> Node:
        if depth > 2:
            side = self.dice.choice([side for side in knowledge().lists if side.total])
            part, whole = self._aggregate(side, True, depth - 1), self._fresh("amount", "whole", 0)
        else:
            whole, part = self._fresh("amount", "whole", depth - 1), self._fresh("amount", "part", 0)
        return n.Remainder(term=term, whole=whole, part=part)

    def _branch(self, type: str, term: str, depth: int) -> Node:
        side = self.dice.choice(knowledge().lists)
        size = "amount" if side.total and self.dice.chance(0.5) else "count"
        amount, arms = self._aggregate(side, size == "amount", depth - 1), self._arms(type, term)
        return n.Branch(term=term, amount=amount, bound=self._fresh(size, f"{size}-bound", 0), **arms)

    def _exemption(self, type: str, term: str, depth: int) -> Node:
        table, field, equals = self.dice.choice(knowledge().exemptions)
        record, arms = self._fresh(table, table, depth - 1), self._arms(type, term)
        return n.Exemption(term=term, table=table, field=field, equals=equals, record=record, **arms)

    def _arms(self, type: str, term: str) -> dict[str, Any]:
        """Both are in one document, so that the sources of a task do not depend on which applies."""
        carrier = self.dice.weighted(_RULES)
        then, otherwise = (self._given(type, f"{arm} {term}", carrier) for arm in ("special", "standard"))
        return {"then": then, "otherwise": otherwise}

    def _aggregate(self, side: SideList, total: bool, depth: int) -> str:
        term = self._reserve(side.total if total else side.count)
        listed = self._scoped(side.table, side.scope, side.only, depth - 2)
        return self._from(listed, n.Aggregate, side.field if total else "", term).term

    def _scoped(self, table: str, scope: str, only: tuple[str, str], depth: int) -> n.Listing:
        found = self._find(table, scope, key=self._fresh(type := type_of_field(table, scope), type, depth))
        return self._from(found, n.Filter, only[0], equals=only[1], keep=True)

    def _find(self, table: str, field: str, **parts: Any) -> n.Listing:
        return self._add(n.Find(term=f"list {len(self.nodes)}", table=table, field=field, **parts))

    def _from(self, of: n.OfField, kind: Callable[..., N], field: str, term: str = "", **parts: Any) -> N:
        """Add a node that takes from a list. Without a term, it is one more list on the way."""
        term = term or f"list {len(self.nodes)}"
        return self._add(kind(term=term, table=of.table, field=field, records=of.term, **parts))

    def _fresh(self, type: str, role: str, depth: int) -> str:
        for term in knowledge().terms[role]:
            if term not in self.nodes:
                return self.need(type, term, depth)
        raise BadDraw

    def _carrier(self, type: str) -> Document:
        asked = any(node.carrier == "requester" for node in self._planned(n.Given))
        if type in ("days", "count", "amount"):
            return self.dice.weighted(_RULES)
        return self.dice.weighted(_FACTS | {"requester": _FACTS["requester"] * (not asked)})

    def _given(self, type: str, term: str, carrier: Document) -> str:
        on = self._given("ticket", EARLIER_TICKET, "ticket") if carrier in ("note", "attachment") else None
        place = {"article": self.intent.policy, "attachment": self.file}.get(carrier, "")
        return self._add(n.Given(term=term, type=type, carrier=carrier, place=place, on=on)).term

    def _planned(self, kind: type[N]) -> list[N]:
        return [node for node in self.nodes.values() if isinstance(node, kind)]

    def _reserve(self, term: str) -> str:
        if term in self.nodes:
            raise BadDraw
        self.nodes[term] = None
        return term

    def _add(self, node: N) -> N:
        self.nodes[node.term] = node
        return node
