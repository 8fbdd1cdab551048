"""A task's graph as a tree that grows backward from the deliverable."""

from rich.text import Text
from rich.tree import Tree

from compbench.task.packs import nodes as n
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import deliverables, inferences, sources


def drawing(task: Packed) -> Tree:
    nodes, drawn = {node.term: node for node in task.graph}, set[str]()

    def grow(parent: Tree, node: n.Node) -> None:
        if node.term in drawn:
            parent.add(Text(f"{node.term} (above)", "dim"))
            return
        drawn.add(node.term)
        branch = parent.add(_label(node, task.values.get(node.term)))
        for term in node.inputs.values():
            grow(branch, nodes[term])

    about = f"{inferences(task.graph)} inferences deep, from {len(sources(task.graph))} sources"
    tree = Tree(Text(f"{task.id}, seed {task.seed}: {about}", "bold"))
    for node in deliverables(task.graph):
        grow(tree, node)
    return tree


def _label(node: n.Node, value: str | None) -> Text:
    own = node.model_dump(exclude={"term", "op", "type", "carrier", "slot", *node.inputs}, exclude_none=True)
    details = " ".join(f"{name}={each}" for name, each in own.items() if each != "")
    carrier = n.carrier_of(node)
    return Text.assemble(
        (node.term, "bold"),
        f" = {value}" if value else "",
        (f"  {node.op} {details}".rstrip() if node.op != "given" else "", "cyan"),
        (f"  [{carrier}]" if carrier else "", "green"),
    )
