"""An observation's accessibility tree, as something to look through."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from compbench.oracles.memory import Stuck


@dataclass(frozen=True)
class Node:
    role: str
    name: str
    value: str
    bid: str
    properties: Mapping[str, Any]
    children: tuple["Node", ...]

    @staticmethod
    def of(axtree: Mapping[str, Any]) -> "Node":
        by_id = {node["nodeId"]: node for node in axtree["nodes"]}

        def build(node: Mapping[str, Any]) -> Node:
            return Node(
                role=node["role"]["value"],
                name=node.get("name", {}).get("value", "").strip(),
                value=str(node.get("value", {}).get("value", "")),
                bid=node.get("browsergym_id", ""),
                properties={each["name"]: each["value"].get("value") for each in node.get("properties", ())},
                children=tuple(build(by_id[id]) for id in node["childIds"] if id in by_id),
            )

        return build(axtree["nodes"][0])

    def all(self, *roles: str) -> Iterator["Node"]:
        """The nodes below this one that have one of the roles, in reading order."""
        pending = list(reversed(self.children))
        while pending:
            node = pending.pop()
            if node.role in roles:
                yield node
            pending.extend(reversed(node.children))

    def maybe(self, role: str | tuple[str, ...], name: str | None = None) -> "Node | None":
        roles = (role,) if isinstance(role, str) else role
        return next((node for node in self.all(*roles) if name in (None, node.name)), None)

    def one(self, role: str | tuple[str, ...], name: str | None = None) -> "Node":
        if node := self.maybe(role, name):
            return node
        raise Stuck(f"The page shows no {role} {name or ''}".strip())

    def passages(self) -> Iterator["Node"]:
        """The paragraphs, list items and table rows of a text."""
        for child in self.children:
            if child.role in ("paragraph", "listitem", "row"):
                yield child
            else:
                yield from child.passages()

    def find(self, earlier: "Node") -> "Node":
        """A node of an earlier observation of this page, as it is now."""
        return next(node for node in self.all(earlier.role) if node.bid == earlier.bid)

    def has(self, state: str) -> bool:
        return self.properties.get(state) in (True, "true")

    @property
    def text(self) -> str:
        return " ".join(node.name for node in self.all("StaticText"))
