"""An observation's accessibility tree, as something to look through."""

from collections.abc import Iterator, Mapping
from typing import Any

from compbench.oracles.player import Stuck


class Node:
    """A page has thousands, so each reads what it is asked for only then."""

    def __init__(self, raw: Mapping[str, Any], by_id: Mapping[str, Any]) -> None:
        self._raw, self.role = raw, raw["role"]["value"]
        self.children = [Node(by_id[id], by_id) for id in raw["childIds"] if id in by_id]

    @staticmethod
    def of(axtree: Mapping[str, Any]) -> "Node":
        return Node(axtree["nodes"][0], {node["nodeId"]: node for node in axtree["nodes"]})

    @property
    def name(self) -> str:
        return self.exact_name.strip()

    @property
    def exact_name(self) -> str:
        return str(self._raw.get("name", {}).get("value", ""))

    @property
    def value(self) -> str:
        return str(self._raw.get("value", {}).get("value", ""))

    @property
    def bid(self) -> str:
        return str(self._raw.get("browsergym_id", ""))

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
        values = (it["value"].get("value") for it in self._raw.get("properties", ()) if it["name"] == state)
        return next(values, None) in (True, "true")

    @property
    def text(self) -> str:
        return " ".join(node.name for node in self.all("StaticText"))

    def __str__(self) -> str:
        return self.text
