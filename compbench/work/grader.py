"""The one grader. It compares the final state with the expected one, so order and route do not matter."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from compbench.work.answers import says
from compbench.work.expectation import (
    ActingUser,
    Answer,
    Expectation,
    Filter,
    Made,
    Page,
    Requirement,
    Sorting,
    Write,
)
from compbench.work.harmless import significant
from compbench.work.outcome import Outcome
from compbench.work.verdict import Difference, Verdict
from compbench.world.changes import Change

Key = tuple[str, int]
Pairs = Mapping[Key, Change]
"""For each required write, the actual change that stands for it."""
Faults = Iterator[tuple[Literal["missing", "wrong"], Difference]]

_DONE = {"insert": "created", "update": "updated", "delete": "deleted"}


def grade(expectation: Expectation, outcome: Outcome) -> Verdict:
    writes = [required for required in expectation.requirements if isinstance(required, Write)]
    own = {(write.table, write.id) for write in writes if write.deed != "insert"}
    changes = [
        change
        for change in significant(outcome.changes, own | set(expectation.tolerated))
        if change.deed != "update" or (change.table, change.id) not in expectation.tolerated
    ]
    pairs = _pair(writes, changes)
    faults = [list(_faults(required, outcome, pairs)) for required in expectation.requirements]
    extra = list(_extra(writes, changes, pairs))
    if outcome.ending and outcome.ending.kind == "infeasible":
        extra.append(
            Difference(subject="the ending", actual=f"reported as infeasible: {outcome.ending.text}")
        )
    met = faults.count([])
    return Verdict(
        success=met == len(faults) and not extra and outcome.ending is not None,
        progress=met / (len(faults) + len(extra)),
        missing=tuple(difference for found in faults for kind, difference in found if kind == "missing"),
        wrong=tuple(difference for found in faults for kind, difference in found if kind == "wrong"),
        extra=tuple(extra),
    )


def _pair(writes: Sequence[Write], changes: Sequence[Change]) -> Pairs:
    """Old records pair by id. New ones pair by content: exact matches first, and then the closest."""
    pairs: dict[Key, Change] = {}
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
                errors = [len(_wrong_fields(write, change, pairs)) for change in candidates]
                if not (exactly and min(errors)):
                    pairs[write.table, write.id] = candidates[errors.index(min(errors))]
                    free.remove(pairs[write.table, write.id])
    return pairs


def _wrong_fields(write: Write, change: Change, pairs: Pairs) -> list[Difference]:
    wrong = []
    for field, wanted in write.values.items():
        if isinstance(wanted, Made):
            made = pairs.get((wanted.table, wanted.id))
            wanted = made.name if made else f"(the new {wanted.table})"
        actual = change.after.get(field, "(unchanged)")
        if actual.casefold().split() != wanted.casefold().split():
            wrong.append(
                Difference(
                    subject=change.name, table=write.table, field=field, expected=wanted, actual=actual
                )
            )
    return wrong


def _faults(required: Requirement, outcome: Outcome, pairs: Pairs) -> Faults:
    match required:
        case Write(table=table, id=id):
            if change := pairs.get((table, id)):
                yield from (("wrong", difference) for difference in _wrong_fields(required, change, pairs))
            else:
                subject = "a new record" if required.deed == "insert" else required.name
                yield "missing", Difference(subject=subject, table=table, expected=_DONE[required.deed])
        case Answer(form=form, value=value):
            if not outcome.ending or outcome.ending.kind != "answer":
                yield "missing", Difference(subject="the answer", expected=value)
            elif not says(outcome.ending.text, form, value):
                yield "wrong", Difference(subject="the answer", expected=value, actual=outcome.ending.text)
        case Filter(table=table, filter=words, rows=rows):
            shown = outcome.lists.get(table)
            if not shown or shown.rows is None:
                yield "missing", Difference(subject="the filter", table=table, expected=words)
            elif shown.rows != rows:
                yield (
                    "wrong",
                    Difference(subject="the filter", table=table, expected=words, actual=shown.filter),
                )
        case Sorting(table=table, order=order):
            actual = outcome.lists[table].order if table in outcome.lists else ()
            yield from _compare("the sort order", ", ".join(order), ", ".join(actual), table)
        case Page(address=address):
            yield from _compare("the page", address, "" if outcome.page == "/" else outcome.page)
        case ActingUser(name=name):
            yield from _compare("the acting user", name, outcome.impersonated or "")


def _compare(subject: str, expected: str, actual: str, table: str = "") -> Faults:
    if actual != expected:
        difference = Difference(subject=subject, table=table, expected=expected, actual=actual)
        yield "wrong" if actual else "missing", difference


def _extra(writes: Sequence[Write], changes: Sequence[Change], pairs: Pairs) -> Iterator[Difference]:
    for change in changes:
        write = next((write for write in writes if pairs.get((write.table, write.id)) is change), None)
        if change.deed == "update":
            if strays := [field for field in change.after if not write or field not in write.values]:
                before, after = (
                    ", ".join(side[field] for field in strays) for side in (change.before, change.after)
                )
                yield Difference(
                    subject=change.name,
                    table=change.table,
                    field=", ".join(strays),
                    expected=before,
                    actual=after,
                )
        elif not write:
            yield Difference(subject=change.name, table=change.table, actual=_DONE[change.deed])
