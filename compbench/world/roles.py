"""Who may write what. Everyone may read everything."""

from dataclasses import dataclass
from typing import Literal

Verb = Literal["create", "update", "delete", "order", "annotate"]


@dataclass(frozen=True)
class Role:
    name: str
    grants: frozenset[tuple[Verb, str]] = frozenset()
    system: bool = False
    """The system may do anything, which includes writing locked fields."""

    def may(self, verb: Verb, table: str) -> bool:
        return self.system or (verb, table) in self.grants


def _grants(verb: Verb, *tables: str) -> frozenset[tuple[Verb, str]]:
    return frozenset((verb, table) for table in tables)


_WORK = ("incident", "problem", "change", "hardware", "asset", "expense")

SYSTEM = Role("System", system=True)
VIEWER = Role("Read-only")
CLERK = Role(
    "Service desk analyst",
    _grants("create", *_WORK, "user")
    | _grants("update", *_WORK, "user", "ticket")
    | _grants("delete", *_WORK, "user")
    | _grants("annotate", *_WORK, "ticket", "request", "requested_item")
    | _grants("order", "catalog_item"),
)
