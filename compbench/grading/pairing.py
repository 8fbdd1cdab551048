"""Which actual change stands for which required write."""

from collections.abc import Mapping, Sequence

from compbench.grading.expectation import Made, Write
from compbench.grading.verdict import Difference
from compbench.world.changes import Change

Pairs = Mapping[tuple[str, int], Change]
"""By the table and id of the required write."""


def pair(writes: Sequence[Write], changes: Sequence[Change]) -> Pairs:
    """Old records pair by id. New ones pair by content: exact matches first, and then the closest."""
    pairs: dict[tuple[str, int], Change] = {}
    free = list(changes)
    for exactly in (True, False):
        for write in writes:
            candidates = [
                change
                for change in free
                if (change.table, change.deed) == (write.table, write.deed)
                and (write.deed == "insert" or change.id == write.id)
            ]
            if candidates and (write.table, write.id) not in pairs:
                errors = [len(wrong_fields(write, change, pairs)) for change in candidates]
                if not (exactly and min(errors)):
                    pairs[write.table, write.id] = candidates[errors.index(min(errors))]
                    free.remove(pairs[write.table, write.id])
    return pairs


def wrong_fields(write: Write, change: Change, pairs: Pairs) -> list[Difference]:
    wrong = []
    for field, wanted in write.values.items():
        if isinstance(wanted, Made):
            made = pairs.get((wanted.table, wanted.id))
            wanted = made.name if made else f"(the new {wanted.table})"
        actual = change.after.get(field, "(unchanged)")
        if actual.casefold().split() != wanted.casefold().split():
            about = {
                "subject": change.name,
                "table": write.table,
                "action": "" if change.action else write.action,
            }
            wrong.append(Difference(**about, field=field, expected=wanted, actual=actual))
    return wrong
