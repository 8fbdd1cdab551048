"""Closing a problem as the duplicate of another, and taking that back."""

from compbench.authoring import Action, Condition, Invalid, Op, Record, Records, reference, where


def _mark(records: Records, problem: Record, original: str) -> None:
    if original == problem.name:
        raise Invalid({"original": "Name another record, which stays open in place of this one."})
    link = original
    while next_link := records.read(Record("problem", link), "duplicate_of")["duplicate_of"]:
        if next_link == problem.name:
            circle = f"That would go in a circle: {link} is a duplicate of this record. Unmark it first."
            raise Invalid({"original": circle})
        link = next_link
    records.update(problem, duplicate_of=original, state="Closed")


def _unmark(records: Records, problem: Record) -> Record:
    key, state = ("problem", records.row(problem)["id"]), problem["state"]
    earlier = (entry.before for entry in records.world.store.history if (entry.table, entry.id) == key)
    if state == "Closed" and (unmarked := [row for row in earlier if row and row["duplicate_of"] is None]):
        state = unmarked[-1]["state"]
    records.update(problem, duplicate_of=None, state=state)
    return records.read(problem, "state")


MARK_DUPLICATE = Action(
    "mark_duplicate",
    where("problem", duplicate_of=None),
    _mark,
    "Close a problem as the duplicate of another, and link it to that original.",
    done="closed as a duplicate",
    arguments=[reference("original", "problem", label="Original record", mandatory=True)],
    undo="unmark_duplicate",
    label="Mark as duplicate",
    phrase="mark {record} as a duplicate of {original}",
    subject="duplicate",
)
UNMARK_DUPLICATE = Action(
    "unmark_duplicate",
    where("problem", Condition("duplicate_of", Op.FILLED)),
    _unmark,
    "Remove a duplicate's link to its original. If it is still closed, it gets back its earlier state.",
    done="unmarked",
    undo="mark_duplicate",
    label="Unmark as duplicate",
    phrase="unmark {record} as a duplicate",
    subject="duplicate",
)
