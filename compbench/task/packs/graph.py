"""A graph as a whole: its types, its shape and its depth."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Annotated

from pydantic import AfterValidator, Field

from compbench.task.packs import nodes as n
from compbench.task.packs.domain import ordering, tables, type_of_field
from compbench.task.packs.nodes import Node
from compbench.task.splits import Split
from compbench.world.dice import Dice

MAX_NODES = 60
SCALARS = ("amount", "date", "days", "count", "code")
_DELIVERABLE = "deliverable"
_ORDERED = ("amount", "date")


def types(graph: Sequence[Node]) -> dict[str, str]:
    """Each term's type. A record's is its table, and a list's is "<table> list". A fault is a ValueError."""
    found: dict[str, str] = {}
    for node in _inputs_first(graph):
        try:
            needs, found[node.term] = _signature(node, found)
        except ValueError as error:
            raise ValueError(f"the node {node.term!r}: {error}") from None
        for part, term in node.inputs.items():
            if found[term] != needs[part]:
                given = f"{term!r} is a {found[term]}"
                raise ValueError(f"the node {node.term!r} needs a {needs[part]}, and {given}")
    return found


def _inputs_first(graph: Sequence[Node]) -> Iterator[Node]:
    nodes = {node.term: node for node in graph}
    if twice := [term for term, count in Counter(node.term for node in graph).items() if count > 1]:
        raise ValueError(f"two nodes are called {twice[0]!r}")
    try:
        for term in TopologicalSorter({node.term: node.inputs.values() for node in graph}).static_order():
            if term not in nodes:
                raise ValueError(f"no node is called {term!r}")
            yield nodes[term]
    except CycleError as error:
        raise ValueError(f"these nodes form a cycle: {' > '.join(error.args[1])}") from None


def _signature(node: Node, known: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """The types that a node needs, and the one that it gives."""
    table = vars(node).get("table", "")
    listed = {"records": f"{table} list"}
    match node:
        case n.Given(type=type) if type not in (*SCALARS, *tables()):
            raise ValueError(f"{type!r} is no type")
        case n.Given(carrier=carrier) if bool(node.on) != (carrier in ("note", "attachment")):
            raise ValueError("a note or an attachment is `on` a ticket, and nothing else is")
        case n.Given():
            return {"on": "ticket"}, node.type
        case n.Peak() if table not in tables():
            raise ValueError(f"there is no table {table!r}")
        case n.Peak():
            return {}, table
        case n.LookUp():
            return {"record": table}, type_of_field(table, node.field)
        case n.Find():
            return {"key": type_of_field(table, node.field)}, listed["records"]
        case n.Filter():
            type_of_field(table, node.field, "choice")
            return listed, listed["records"]
        case n.Threshold():
            return listed | {"bound": type_of_field(table, node.field, *_ORDERED)}, listed["records"]
        case n.Aggregate():
            return listed, type_of_field(table, node.field, "amount") if node.field else "count"
        case n.Rank():
            type_of_field(table, node.field, *_ORDERED)
            return listed, table
        case n.Choose():
            return listed | {"bound": type_of_field(table, node.field, "amount")}, table
        case n.Shift():
            return {"start": "date", "days": "days"}, "date"
        case n.Remainder():
            return {"whole": "amount", "part": "amount"}, "amount"
        case n.Branch() | n.Exemption():
            if (type := known[node.then]) not in (*SCALARS, *tables()):
                raise ValueError("it chooses between two values or two records")
            arms = {"then": type, "otherwise": type}
            if isinstance(node, n.Exemption):
                type_of_field(table, node.field, "choice")
                return arms | {"record": table}, type
            size = "count" if known[node.amount] == "count" else "amount"
            return arms | {"amount": size, "bound": size}, type
        case n.Update() | n.Annotate():
            value = type_of_field(table, node.field) if isinstance(node, n.Update) else "code"
            return {"target": listed["records"] if node.each else table, "value": value}, _DELIVERABLE
        case n.Inherit():
            type_of_field(type_of_field(table, node.via), node.source, type_of_field(table, node.field))
            return {"target": listed["records"]}, _DELIVERABLE
        case n.Order():
            return {"item": ordering().action.table, "recipient": "user", "value": "code"}, _DELIVERABLE
        case n.Answer():
            return {"value": "amount"}, _DELIVERABLE


def _sound(graph: tuple[Node, ...]) -> tuple[Node, ...]:
    needed = {term for node in graph for term in node.inputs.values()}
    if idle := [term for term, type in types(graph).items() if type != _DELIVERABLE and term not in needed]:
        raise ValueError(f"no deliverable depends on {idle[0]!r}")
    if sum(node.op == "answer" for node in graph) > 1:
        raise ValueError("there is more than one answer")
    return graph


Graph = Annotated[tuple[Node, ...], Field(min_length=1, max_length=MAX_NODES), AfterValidator(_sound)]


def deliverables(graph: Sequence[Node]) -> list[n.Deliverable]:
    """An answer ends the work, so it comes last."""
    return sorted((it for it in graph if isinstance(it, n.Deliverable)), key=lambda it: it.op == "answer")


def givens(graph: Sequence[Node]) -> list[n.Given]:
    return [node for node in graph if isinstance(node, n.Given)]


def shape(graph: Sequence[Node]) -> str:
    """The operations and how they connect, whatever the tables, terms, carriers and order."""
    return " ".join(sorted(_trees(graph, filters=True)))


def skeleton(graph: Sequence[Node]) -> str:
    """The shape of the main deliverable, without filters. Shapes that differ in no more count as one."""
    return max(_trees(graph, filters=False), key=lambda tree: (len(tree), tree))


def split_of(graph: Sequence[Node]) -> Split:
    """A quarter of all skeletons are kept for testing."""
    return "test" if Dice("shape", skeleton(graph)).chance(0.25) else "train"


def _trees(graph: Sequence[Node], filters: bool) -> Iterator[str]:
    nodes = {node.term: node for node in graph}

    def of(node: Node, met: set[str]) -> str:
        if node.op == "given" or node.term in met:
            return "given" if node.op == "given" else "again"
        met.add(node.term)
        inputs = ",".join(of(nodes[term], met) for term in node.inputs.values())
        return inputs if node.op == "filter" and not filters else f"{node.op}({inputs})"

    return (of(node, set()) for node in deliverables(graph))


def inferences(graph: Sequence[Node]) -> int:
    """The longest chain of steps of which each needs the last one's result. A list is one step, whatever its
    conditions, and neither a given nor a deliverable is a step."""
    depths: dict[str, int] = {}
    for node in _inputs_first(graph):
        narrows = isinstance(node, n.Listing)
        chains = [depths[term] - (narrows and part == "records") for part, term in node.inputs.items()]
        depths[node.term] = max(chains, default=0) + (not isinstance(node, n.Given | n.Deliverable))
    return max(depths.values())


def sources(graph: Sequence[Node]) -> set[n.Carrier]:
    return {carrier for node in graph if (carrier := n.carrier_of(node))}
