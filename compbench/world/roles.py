"""Who may write what. Everyone may read everything."""

from dataclasses import dataclass

VERBS = ("create", "update", "delete", "annotate")
"""What can be granted on any table. Each action is a verb too."""


@dataclass(frozen=True)
class Role:
    name: str
    grants: frozenset[tuple[str, str]] = frozenset()
    """Verbs, each with a table."""
    system: bool = False
    """The system may do anything, which includes writing locked fields."""

    def may(self, verb: str, table: str) -> bool:
        return self.system or (verb, table) in self.grants


SYSTEM = Role("System", system=True)
VIEWER = Role("Read-only")
