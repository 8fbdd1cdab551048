"""How an outcome falls short of one requirement, and which change stands for which required write."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from compbench.grading import expectation as e
from compbench.grading import schedules
from compbench.grading.answers import is_noted, plain, says
from compbench.grading.expectation import Made, Write
from compbench.grading.obstacle_reports import blames
from compbench.grading.outcome import Outcome
from compbench.grading.verdict import Difference
from compbench.world.changes import Change, new_notes

Fault = tuple[Literal["missing", "wrong"], Difference]
Pairs = Mapping[tuple[str, int], Change]
"""By the table and id of the required write."""

DONE = {"insert": "created", "update": "updated", "delete": "deleted"}


def faults(required: e.Plain, outcome: Outcome, pairs: Pairs) -> Iterator[Fault]:
    match required:
        case e.Write(table=table, id=id):
            if change := pairs.get((table, id)):
                yield from (("wrong", difference) for difference in wrong_fields(required, change, pairs))
            else:
                subject = "a new record" if required.deed == "insert" else required.name
                done, action = DONE[required.deed], required.action
                yield "missing", Difference(subject=subject, table=table, expected=done, action=action)
        case e.Note(table=table, id=id, name=name, text=text):
            id = pairs[table, id].id if (table, id) in pairs else id
            notes = [note.after["text"] for note in new_notes(outcome.changes, table, id)]
            if not is_noted(text, notes):
                yield _fault(f"the work note on {name}", text, " / ".join(notes), table)
        case e.Schedule():
            for breach in schedules.breaches(required, outcome.changes):
                yield "wrong" if breach.actual else "missing", breach
        case e.Answer(form=form, value=value):
            if not says(given := _ending(outcome, "answer"), form, value):
                yield _fault("the answer", value, given)
        case e.Obstacle(names=names, pages=pages):
            if not blames(required, report := _ending(outcome, "infeasible")):
                yield _fault("the obstacle", " or ".join(names), report)
            elif not _looked_for(required, outcome):
                yield _fault("a look at the obstacle", " or ".join(pages), "")
            elif required.untold and not outcome.asked:
                yield _fault("a question to the requester", "one for what the request leaves out", "")
        case e.Filter(table=table, filter=words, rows=rows):
            shown = outcome.lists.get(table)
            if not shown or shown.rows != rows:
                yield _fault("the filter", words, shown.filter if shown else "", table)
        case e.Sorting(table=table, order=order):
            if (actual := outcome.lists[table].order if table in outcome.lists else ()) != order:
                yield _fault("the sort order", ", ".join(order), ", ".join(actual), table)
        case e.Page(address=address):
            if outcome.page != address:
                yield _fault("the page", address, "" if outcome.page == "/" else outcome.page)
        case e.ActingUser(name=name):
            if outcome.impersonated != name:
                yield _fault("the acting user", name, outcome.impersonated or "")


def _looked_for(obstacle: e.Obstacle, outcome: Outcome) -> bool:
    """By opening a page that would show it, or by searching for part of a record's name, or for a user ID."""
    if any(f"{path}/".startswith(f"{page}/") for path in outcome.visited for page in obstacle.pages):
        return True
    searched = [it.text for it in outcome.searches if obstacle.table and it.table in ("", obstacle.table)]
    typed, words = re.findall(r"\w{2,}", plain(" ".join(searched))), plain(obstacle.names[0]).split()
    return any(word.startswith(text) or word in text for word in words for text in typed)


def _fault(subject: str, expected: str, actual: str, table: str = "") -> Fault:
    difference = Difference(subject=subject, table=table, expected=expected, actual=actual)
    return "wrong" if actual else "missing", difference


def _ending(outcome: Outcome, kind: str) -> str:
    return outcome.ending.text if outcome.ending and outcome.ending.kind == kind else ""


def pair(writes: Sequence[Write], changes: Sequence[Change]) -> Pairs:
    """Old records pair by id. New ones pair by content: exact matches first, and then the closest."""
    pairs: dict[tuple[str, int], Change] = {}
    free = list(changes)
    for exactly in (True, False):
        for write in writes:
            alike = [change for change in free if (change.table, change.deed) == (write.table, write.deed)]
            candidates = [change for change in alike if write.deed == "insert" or change.id == write.id]
            if candidates and (write.table, write.id) not in pairs:
                errors = [len(wrong_fields(write, change, pairs)) for change in candidates]
                if not (exactly and min(errors)):
                    pairs[write.table, write.id] = candidates[errors.index(min(errors))]
                    free.remove(pairs[write.table, write.id])
    return pairs


def wrong_fields(write: Write, change: Change, pairs: Pairs) -> list[Difference]:
    about: dict[str, Any] = {
        "subject": change.name,
        "table": write.table,
        "action": "" if change.action else write.action,
    }
    wrong = []
    for field, wanted in write.values.items():
        if isinstance(wanted, Made):
            made = pairs.get((wanted.table, wanted.id))
            wanted = made.name if made else f"(the new {wanted.table})"
        actual = change.after.get(field, "(unchanged)")
        if actual.casefold().split() != wanted.casefold().split():
            wrong.append(Difference(**about, field=field, expected=wanted, actual=actual))
    return wrong
