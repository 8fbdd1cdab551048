"""Changes that are neither required nor held against anyone."""

from collections.abc import Collection, Sequence

from compbench.world.changes import Change
from compbench.world.tables import JOURNALS

_APART = ("number", "request", "quantity")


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

    return _with_orders_added_up([change for change in changes if not harmless(change)])


def _with_orders_added_up(changes: Sequence[Change]) -> list[Change]:
    """Ordering one and then eight more of the same is ordering nine."""
    kept: dict[object, Change] = {}
    for change in changes:
        key: object = (change.table, change.id)
        if (change.table, change.deed) == ("requested_item", "insert"):
            key = tuple(text for name, text in change.after.items() if name not in _APART)
            if first := kept.get(key):
                quantity = int(first.after["quantity"]) + int(change.after["quantity"])
                change = first.model_copy(update={"after": first.after | {"quantity": str(quantity)}})
        kept[key] = change
    return list(kept.values())
