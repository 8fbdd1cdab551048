"""Changes that are neither required nor held against anyone."""

from collections.abc import Collection, Mapping, Sequence

from compbench.grading.answers import is_noted
from compbench.grading.expectation import Counting, Note, Plain, Requirement, records_in
from compbench.world.changes import Change, new_notes
from compbench.world.core_tables import ATTACHED


def significant(
    changes: Sequence[Change], counting: Mapping[str, Counting], own: Collection[tuple[str, int]]
) -> list[Change]:
    """The changes without new records that are void or only hold others, and notes on `own` records."""
    new = [change for change in changes if change.deed == "insert"]
    annotatable = {*own, *((change.table, change.id) for change in new)}
    deleted = {(change.table, change.id) for change in changes if change.deed == "delete"}
    counted = [(change, counting[change.table]) for change in new if change.table in counting]
    holders = {(to, change.after.get(field)) for change, its in counted for field, to in its.serials.items()}

    def harmless(change: Change) -> bool:
        match change.table, change.deed:
            case "note", "insert":
                return (change.after["table"], int(change.after["record"])) in annotatable
            case table, "delete" if table in ATTACHED:
                return (change.before["table"], int(change.before["record"])) in deleted
            case table, "insert":
                is_void = table in counting and counting[table].void in [*change.after.items()]
                return is_void or (table, change.name) in holders
        return False

    return _added_up([change for change in changes if not harmless(change)], counting)


def misplaced_notes(
    changes: Sequence[Change], required: Sequence[Plain], possible: Sequence[Requirement]
) -> list[Change]:
    """A required note is no longer harmless on a record that the work passes over, such as a tied one."""
    texts = {part.text for part in required if isinstance(part, Note)}
    misplaced = []
    for table, id in sorted(records_in(possible) - records_in(required, linked=False)):
        notes = new_notes(changes, table, id)
        if any(is_noted(text, [note.after["text"] for note in notes]) for text in texts):
            misplaced.append(notes[-1])
    return misplaced


def _added_up(changes: Sequence[Change], counting: Mapping[str, Counting]) -> list[Change]:
    """One and then eight more of the same are nine."""
    kept: dict[object, Change] = {}
    for change in changes:
        key: object = (change.table, change.id)
        if change.deed == "insert" and (its := counting.get(change.table)) and (field := its.adds_up):
            ignored = (field, *its.serials)
            key = (change.table, *(text for name, text in change.after.items() if name not in ignored))
            if first := kept.get(key):
                total = int(first.after[field] or 0) + int(change.after[field] or 0)
                change = first.model_copy(update={"after": first.after | {field: str(total)}})
        kept[key] = change
    return list(kept.values())
