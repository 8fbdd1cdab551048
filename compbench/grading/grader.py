"""The one grader. It compares the final state with the expected one, so order and route do not matter."""

from collections.abc import Iterator, Sequence
from functools import partial

from compbench.grading import schedules
from compbench.grading.differences import DONE, faults
from compbench.grading.expectation import (
    AnyOf,
    Expectation,
    Filter,
    Obstacle,
    Plain,
    Schedule,
    Sorting,
    Write,
    records_of,
)
from compbench.grading.harmless import significant
from compbench.grading.outcome import Outcome
from compbench.grading.pairing import Pairs, pair
from compbench.grading.progress import progress
from compbench.grading.verdict import Difference, Verdict
from compbench.world.changes import Change


def grade(expectation: Expectation, outcome: Outcome) -> Verdict:
    changes = _that_count(expectation, outcome.changes)
    required = [
        part
        for requirement in expectation.requirements
        for part in (
            _closest(requirement, outcome, changes) if isinstance(requirement, AnyOf) else [requirement]
        )
    ]
    pairs = _pairs(required, changes)
    found = [list(faults(part, outcome, pairs)) for part in required]
    extra = [*_extra(required, changes, pairs), *_filters_left_on(required, outcome)]
    refused = outcome.ending and outcome.ending.kind == "infeasible"
    if outcome.ending and refused and not any(isinstance(part, Obstacle) for part in required):
        extra.append(
            Difference(subject="the ending", actual=f"reported as infeasible: {outcome.ending.text}")
        )
    met = [not its for its in found]
    return Verdict(
        success=all(met) and not extra and outcome.ending is not None,
        progress=progress(required, met, len(extra), outcome, pairs),
        missing=tuple(difference for its in found for kind, difference in its if kind == "missing"),
        wrong=tuple(difference for its in found for kind, difference in its if kind == "wrong"),
        extra=tuple(extra),
    )


def _that_count(expectation: Expectation, changes: Sequence[Change]) -> list[Change]:
    own = {key for requirement in expectation.requirements for key in records_of(requirement)}
    if not (leeway := expectation.leeway):
        return significant(changes, expectation.counting, own)
    ticket, allowed = ("ticket", leeway.ticket), [{"state": state} for state in leeway.states]
    counted = significant(changes, expectation.counting, {*own, ticket})
    return [
        change for change in counted if (change.table, change.id) != ticket or change.after not in allowed
    ]


def _pairs(required: Sequence[Plain], changes: Sequence[Change]) -> Pairs:
    return pair([part for part in required if isinstance(part, Write)], changes)


def _closest(choice: AnyOf, outcome: Outcome, changes: Sequence[Change]) -> Sequence[Plain]:
    def distance(option: Sequence[Plain]) -> tuple[int, int]:
        pairs = _pairs(option, changes)
        return sum(any(faults(part, outcome, pairs)) for part in option), -len(pairs)

    return min(choice.options, key=distance)


def _extra(required: Sequence[Plain], changes: Sequence[Change], pairs: Pairs) -> Iterator[Difference]:
    writes = [part for part in required if isinstance(part, Write)]
    scheduled = {key for part in required if isinstance(part, Schedule) for key in records_of(part)}
    for change in changes:
        write = next((write for write in writes if pairs.get((write.table, write.id)) is change), None)
        extra = partial(
            Difference, subject=change.name, table=change.table, action="" if write else change.action
        )
        if change.deed == "update":
            asked = [
                *(write.values if write else ()),
                *(schedules.FIELDS if (change.table, change.id) in scheduled else ()),
            ]
            if unasked := [field for field in change.after if field not in asked]:
                before, after = (
                    ", ".join(side[field] for field in unasked) for side in (change.before, change.after)
                )
                yield extra(field=", ".join(unasked), expected=before, actual=after)
        elif not write:
            yield extra(actual=DONE[change.deed])


def _filters_left_on(required: Sequence[Plain], outcome: Outcome) -> Iterator[Difference]:
    """A list that is only to be sorted keeps all its rows."""
    filtered = {part.table for part in required if isinstance(part, Filter)}
    for table in (part.table for part in required if isinstance(part, Sorting)):
        shown = outcome.lists.get(table)
        if table not in filtered and shown and shown.rows is not None and len(shown.rows) != shown.total:
            yield Difference(subject="the filter", table=table, actual=shown.filter)
