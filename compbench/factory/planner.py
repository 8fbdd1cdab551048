"""Planning a graph backward: from the deliverable to what it needs, and on to what that needs.

It knows no company and no value. Every node is either given a carrier or derived from further nodes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from compbench.factory.lore import Intent, SideList, lore
from compbench.task.packs import nodes as n
from compbench.task.packs.graph import SCALARS, tables, type_of_field
from compbench.task.packs.nodes import Node, Paper
from compbench.world.dice import Dice

EARLIER_TICKET = "planning ticket"

_FACTS: dict[Paper, float] = {"ticket": 5, "note": 2, "attachment": 2, "requester": 1.5}
_RULES: dict[Paper, float] = {"protocol": 4, "article": 4, "note": 1, "attachment": 1}
_FILES = ("agreed-terms.txt", "meeting-summary.txt", "approval.txt")

Production = Callable[[str, int], Node]
"""Derives a term, in up to so many inferences."""


class Unlucky(Exception):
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
        selection, deed, dice = self.intent.list, self.intent.deed, self.dice
        table, each = selection.table, not selection.rank
        room = (
            depth
            - 1
            - (not each)
            - bool(deed.via and deed.op == "order")
            - (deed.op == "answer")
            - bool(deed.out_of)
        )
        target = self._selected(max(room, 0), breadth)
        aside = dice.randint(0, min(2, max(0, depth - 2)))
        match deed.op:
            case "update":
                value = self.need(type_of_field(table, deed.field), deed.term, aside)
                self._add(
                    n.Update(
                        term="the change",
                        table=table,
                        field=deed.field,
                        target=target,
                        each=each,
                        value=value,
                    )
                )
            case "inherit":
                fields = deed.model_dump(include={"field", "via", "source"})
                self._add(n.Inherit(term="the change", table=table, target=target, **fields))
            case "order":
                self._order(target, aside)
                return
            case "answer":
                total = "amount charged" if deed.out_of else deed.term
                self._add(n.Aggregate(term=total, table=table, field=deed.field, records=target))
                if deed.out_of:
                    self._add(
                        n.Remainder(term=deed.term, whole=self.need("amount", deed.out_of, aside), part=total)
                    )
                self._add(n.Answer(term="the answer", value=deed.term))
        self._stamp(target, each)

    def need(self, type: str, term: str, depth: int) -> str:
        self._reserve(term)
        if depth and (productions := list(self._productions(type, term, depth))):
            return self._add(self.dice.choice(productions)(term, depth))
        return self._given(type, term, self._carrier(type, term))

    def _selected(self, depth: int, breadth: int) -> str:
        """The scope and then `breadth` conditions. One of their inputs is as deep as is asked for."""
        selection, dice, table = self.intent.list, self.dice, self.intent.list.table
        bounds = dice.sample(selection.bounds, dice.randint(1, min(breadth, len(selection.bounds))))
        choices = dice.sample(selection.choices, min(breadth - len(bounds), len(selection.choices)))
        depths = dice.sample([depth, *(dice.randint(0, min(depth, 1)) for _ in bounds)], 1 + len(bounds))
        listed = self._scoped(table, dice.choice(selection.scopes), selection.only, depths.pop())
        for field in choices:
            spared = dice.choice(tables()[table][field].choices)
            listed = self._add(
                n.Filter(
                    term=self._list(), table=table, field=field, records=listed, equals=spared, keep=False
                )
            )
        above = dict[str, bool]()
        for field in bounds:
            bound = self._fresh(type := type_of_field(table, field), type, depths.pop())
            term = selection.term if field == bounds[-1] and not selection.rank else self._list()
            above[field] = dice.chance(0.5)
            listed = self._add(
                n.Threshold(
                    term=term, table=table, field=field, records=listed, bound=bound, above=above[field]
                )
            )
        if not selection.rank:
            return listed
        # Picking from the far end of a threshold would make the threshold idle.
        highest = not above.get(selection.rank, dice.chance(0.5))
        return self._add(
            n.Rank(
                term=selection.term,
                table=table,
                field=selection.rank,
                records=listed,
                highest=highest,
            )
        )

    def _order(self, target: str, depth: int) -> None:
        deed, table = self.intent.deed, self.intent.list.table
        if deed.via:
            target = self._add(n.LookUp(term="participant", table=table, field=deed.via, record=target))
        shop = "catalog_item"
        offered = self._add(
            n.Find(term=self._list(), table=shop, field="category", equals=self.dice.choice(deed.categories))
        )
        offered = self._add(
            n.Filter(
                term=self._list(),
                table=shop,
                field="availability",
                records=offered,
                equals="Available",
                keep=True,
            )
        )
        limit = self.need("amount", "price limit", depth)
        item = self._add(n.Choose(term=deed.term, table=shop, field="price", records=offered, bound=limit))
        code = self._given("code", "programme cost centre", "protocol")
        self._add(n.Order(term="the order", item=item, recipient=target, value=code))

    def _stamp(self, target: str, each: bool) -> None:
        """The protocol's own code goes on the work, so that no other edition of it will do."""
        field, table = self.intent.stamp, self.intent.list.table
        code = self._given(
            "code", "programme cost centre" if field == "cost_centre" else "tracking code", "protocol"
        )
        if field:
            self._add(
                n.Update(term="the stamp", table=table, field=field, target=target, each=each, value=code)
            )
        else:
            self._add(n.Annotate(term="the stamp", table=table, target=target, each=each, value=code))

    def _productions(self, type: str, term: str, depth: int) -> Iterator[Production]:
        links = [link.split(".") for link in lore().links]
        if ways := [(table, field) for table, field in links if type_of_field(table, field) == type]:
            yield from [partial(self._look_up, *self.dice.choice(ways))] * (1 if type in SCALARS else 3)
        if depth == 1 and (reports := [r for r in lore().reports if type_of_field(r.table, r.by) == type]):
            used = [node.report for node in self.nodes.values() if isinstance(node, n.Peak)]
            report = self.dice.choice(
                [each.title for each in reports if each.title not in used] or [reports[0].title]
            )
            highest = self.dice.chance(0.6)
            yield from [lambda term, _: n.Peak(term=term, report=report, table=type, highest=highest)] * 2
        if depth > 1:
            yield from (partial(self._pick, side) for side in lore().lists if side.table == type)
        # A shift of a shift would be deeper on paper only.
        if type == "date" and term not in lore().terms["start"]:
            yield from [self._shift] * 3
        if type == "amount" and term not in lore().terms["whole"]:
            yield from [self._remainder] * 2
        if type in ("amount", "days", "code") or term == self.intent.deed.term:
            yield (
                partial(self._exemption, type)
                if depth < 3 or self.dice.chance(0.3)
                else partial(self._branch, type)
            )

    def _look_up(self, table: str, field: str, term: str, depth: int) -> Node:
        record = self._fresh(table, table, depth - 1)
        if any(
            isinstance(node, n.Find) and (node.table, node.field) == (table, field)
            for node in self.nodes.values()
        ):
            raise Unlucky  # it would read back what the record was found by
        return n.LookUp(term=term, table=table, field=field, record=record)

    def _pick(self, side: SideList, term: str, depth: int) -> Node:
        listed = self._scoped(side.table, side.scope, side.only, depth - 2)
        return n.Rank(
            term=term, table=side.table, field=side.field, records=listed, highest=self.dice.chance(0.5)
        )

    def _shift(self, term: str, depth: int) -> Node:
        of_start, of_days = self.dice.sample([depth - 1, 0], 2)
        start, days = self._fresh("date", "start", of_start), self._fresh("days", "days", of_days)
        return n.Shift(
            term=term, start=start, days=days, later=term == self.intent.deed.term or self.dice.chance(0.3)
        )

    def _remainder(self, term: str, depth: int) -> Node:
        if depth > 2:
            part = self._aggregate(
                self.dice.choice([side for side in lore().lists if side.total]), True, depth - 1
            )
            return n.Remainder(term=term, whole=self._fresh("amount", "whole", 0), part=part)
        return n.Remainder(
            term=term, whole=self._fresh("amount", "whole", depth - 1), part=self._fresh("amount", "part", 0)
        )

    def _branch(self, type: str, term: str, depth: int) -> Node:
        side = self.dice.choice(lore().lists)
        size = "amount" if side.total and self.dice.chance(0.5) else "count"
        amount = self._aggregate(side, size == "amount", depth - 1)
        then, otherwise = self._arms(type, term)
        return n.Branch(
            term=term,
            amount=amount,
            bound=self._fresh(size, f"{size}-bound", 0),
            then=then,
            otherwise=otherwise,
        )

    def _exemption(self, type: str, term: str, depth: int) -> Node:
        table, field, equals = self.dice.choice(lore().exemptions)
        record = self._fresh(table, table, depth - 1)
        then, otherwise = self._arms(type, term)
        return n.Exemption(
            term=term, table=table, field=field, equals=equals, record=record, then=then, otherwise=otherwise
        )

    def _arms(self, type: str, term: str) -> tuple[str, str]:
        """Both are in one paper, so that the sources of a task do not depend on which applies."""
        carrier = self.dice.weighted(_RULES)
        return self._given(type, f"special {term}", carrier), self._given(type, f"standard {term}", carrier)

    def _aggregate(self, side: SideList, total: bool, depth: int) -> str:
        term = self._reserve(side.total if total else side.count)
        listed = self._scoped(side.table, side.scope, side.only, depth - 2)
        return self._add(n.Aggregate(term=term, table=side.table, field=side.field * total, records=listed))

    def _scoped(self, table: str, scope: str, only: tuple[str, str], depth: int) -> str:
        key = self._fresh(type := type_of_field(table, scope), type, depth)
        listed = self._add(n.Find(term=self._list(), table=table, field=scope, key=key))
        return self._add(
            n.Filter(term=self._list(), table=table, field=only[0], records=listed, equals=only[1], keep=True)
        )

    def _fresh(self, type: str, role: str, depth: int) -> str:
        for term in lore().terms[role]:
            if term not in self.nodes:
                return self.need(type, term, depth)
        raise Unlucky

    def _carrier(self, type: str, term: str) -> Paper:
        asked = any(isinstance(node, n.Given) and node.carrier == "requester" for node in self.nodes.values())
        if type in ("days", "count", "amount"):
            return self.dice.weighted(_RULES)
        return self.dice.weighted(_FACTS | {"requester": _FACTS["requester"] * (not asked)})

    def _given(self, type: str, term: str, carrier: Paper) -> str:
        on = self._given("ticket", EARLIER_TICKET, "ticket") if carrier in ("note", "attachment") else None
        place = {"article": self.intent.policy, "attachment": self.file}.get(carrier, "")
        return self._add(n.Given(term=term, type=type, carrier=carrier, place=place, on=on))

    def _list(self) -> str:
        return f"list {len(self.nodes)}"

    def _reserve(self, term: str) -> str:
        if term in self.nodes:
            raise Unlucky
        self.nodes[term] = None
        return term

    def _add(self, node: Node) -> str:
        self.nodes[node.term] = node
        return node.term
