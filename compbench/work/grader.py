"""The one grader. It compares the final state with the expected one, so order and route do not matter."""

from collections.abc import Iterator, Sequence

from compbench.work import schedules
from compbench.work.expectation import (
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
from compbench.work.faults import DONE, faults
from compbench.work.harmless import significant
from compbench.work.outcome import Outcome
from compbench.work.pairing import Pairs, pair
from compbench.work.progress import progress
from compbench.work.verdict import Difference, Verdict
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
        return significant(changes, own)
    ticket, allowed = ("ticket", leeway.ticket), [{"state": state} for state in leeway.states]
    return [
        c for c in significant(changes, {*own, ticket}) if (c.table, c.id) != ticket or c.after not in allowed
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
        if change.deed == "update":
            asked = [
                *(write.values if write else ()),
                *(schedules.FIELDS if (change.table, change.id) in scheduled else ()),
            ]
            if strays := [field for field in change.after if field not in asked]:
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
            yield Difference(subject=change.name, table=change.table, actual=DONE[change.deed])


def _filters_left_on(required: Sequence[Plain], outcome: Outcome) -> Iterator[Difference]:
    """A list that is only to be sorted keeps all its rows."""
    filtered = {part.table for part in required if isinstance(part, Filter)}
    for table in (part.table for part in required if isinstance(part, Sorting)):
        shown = outcome.lists.get(table)
        if table not in filtered and shown and shown.rows is not None and len(shown.rows) != shown.total:
            yield Difference(subject="the filter", table=table, actual=shown.filter)
