"""The one grader. It compares the final state with the expected one, so order and route do not matter."""

from collections.abc import Iterator, Sequence
from functools import partial

from compbench.grading import expectation as e
from compbench.grading import schedules
from compbench.grading.differences import DONE, Pairs, faults, pair
from compbench.grading.harmless_changes import misplaced_notes, significant
from compbench.grading.outcome import Outcome
from compbench.grading.progress import progress
from compbench.grading.shifts import grade_cases
from compbench.grading.verdict import Difference, Verdict
from compbench.world.changes import Change


def grade(expectation: e.Expectation, outcome: Outcome) -> Verdict:
    if expectation.cases:
        edits = [change for change in outcome.changes if change.table != "note"]
        return grade_cases(expectation.cases, outcome, [*_extra([], edits, {}), *_given_up(outcome)])
    changes = _that_count(expectation, outcome.changes)
    fixed, required = [it for it in expectation.requirements if not isinstance(it, e.AnyOf)], list[e.Plain]()
    for each in expectation.requirements:
        required += _closest(each, fixed, outcome, changes) if isinstance(each, e.AnyOf) else [each]
    pairs = _pairs(required, changes)
    found = [list(faults(part, outcome, pairs)) for part in required]
    misplaced = misplaced_notes(outcome.changes, required, expectation.requirements)
    extra = [*_extra(required, [*changes, *misplaced], pairs), *_filters_left_on(required, outcome)]
    if not any(isinstance(part, e.Obstacle) for part in required):
        extra += _given_up(outcome)
    met = [not its for its in found]
    return Verdict(
        success=all(met) and not extra and outcome.ending is not None,
        progress=progress(required, met, len(extra), outcome, pairs),
        missing=tuple(difference for its in found for kind, difference in its if kind == "missing"),
        wrong=tuple(difference for its in found for kind, difference in its if kind == "wrong"),
        extra=tuple(extra),
    )


def _given_up(outcome: Outcome) -> Iterator[Difference]:
    if outcome.ending and outcome.ending.kind == "infeasible":
        yield Difference(subject="the ending", actual=f"reported as infeasible: {outcome.ending.text}")


def _that_count(expectation: e.Expectation, changes: Sequence[Change]) -> list[Change]:
    own = e.records_in(expectation.requirements)
    if not (leeway := expectation.leeway):
        return significant(changes, expectation.counting, own)
    ticket, allowed = ("ticket", leeway.ticket), [{"state": state} for state in leeway.states]
    counted = significant(changes, expectation.counting, {*own, ticket})
    return [each for each in counted if (each.table, each.id) != ticket or each.after not in allowed]


def _pairs(required: Sequence[e.Plain], changes: Sequence[Change]) -> Pairs:
    return pair([part for part in required if isinstance(part, e.Write)], changes)


def _closest(
    choice: e.AnyOf, fixed: Sequence[e.Plain], outcome: Outcome, changes: Sequence[Change]
) -> Sequence[e.Plain]:
    """An option may refer to a record that one of the `fixed` requirements makes."""

    def distance(option: Sequence[e.Plain]) -> tuple[int, int]:
        pairs = _pairs(required := [*fixed, *option], changes)
        extra = [*_extra(required, changes, pairs), *misplaced_notes(outcome.changes, required, [choice])]
        return sum(any(faults(part, outcome, pairs)) for part in option), len(extra)

    return min(choice.options, key=distance)


def _extra(required: Sequence[e.Plain], changes: Sequence[Change], pairs: Pairs) -> Iterator[Difference]:
    writes = [part for part in required if isinstance(part, e.Write)]
    scheduled = e.records_in(part for part in required if isinstance(part, e.Schedule))
    for change in changes:
        write = next((write for write in writes if pairs.get((write.table, write.id)) is change), None)
        action = "" if write else change.action
        extra = partial(Difference, subject=change.name, table=change.table, action=action)
        if change.deed == "update":
            timed = schedules.FIELDS if (change.table, change.id) in scheduled else ()
            asked = {*timed, *(write.values if write else ())}
            if unasked := [field for field in change.after if field not in asked]:
                was, now = (", ".join(side[it] for it in unasked) for side in (change.before, change.after))
                yield extra(field=", ".join(unasked), expected=was, actual=now)
        elif not write:
            yield extra(actual=DONE[change.deed])


def _filters_left_on(required: Sequence[e.Plain], outcome: Outcome) -> Iterator[Difference]:
    """A list that is only to be sorted keeps all its rows."""
    filtered = {part.table for part in required if isinstance(part, e.Filter)}
    for table in (part.table for part in required if isinstance(part, e.Sorting)):
        shown = outcome.lists.get(table)
        if table not in filtered and shown and shown.rows is not None and len(shown.rows) != shown.total:
            yield Difference(subject="the filter", table=table, actual=shown.filter)
