"""Changes that are neither required nor held against anyone."""

from collections.abc import Collection, Sequence

from compbench.world.changes import Change
from compbench.world.tables import JOURNALS


def significant(changes: Sequence[Change], own: Collection[tuple[str, int]] = ()) -> list[Change]:
    """The changes without cancelled orders, the requests around new items, and notes on `own` records."""
    annotatable = {*own, *((change.table, change.id) for change in changes if change.deed == "insert")}
    deleted = {(change.table, change.id) for change in changes if change.deed == "delete"}
    wrappers = {c.after["request"] for c in changes if (c.table, c.deed) == ("requested_item", "insert")}

    def harmless(change: Change) -> bool:
        match change.table, change.deed:
            case "note", "insert":
                return (change.after["table"], int(change.after["record"])) in annotatable
            case table, "delete" if table in JOURNALS:
                return (change.before["table"], int(change.before["record"])) in deleted
            case "request", "insert":
                return change.name in wrappers
            case "requested_item", "insert":
                return change.after["state"] == "Cancelled"
        return False

    return [change for change in changes if not harmless(change)]
