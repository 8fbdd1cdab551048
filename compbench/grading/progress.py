"""How much of the work is done, as a number that rises only with work that was asked for."""

from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean

from compbench.grading import schedules
from compbench.grading.differences import Pairs, wrong_fields
from compbench.grading.expectation import CLOSED, Filter, Plain, Schedule, Sorting, Write
from compbench.grading.outcome import ListState, Outcome

FLAWED = 0.5
"""The most that a requirement earns while anything in it is wrong."""


def progress(
    required: Sequence[Plain], met: Sequence[bool], extras: int, outcome: Outcome, pairs: Pairs
) -> float:
    """Closing the ticket is worth as much as the work that it closes."""
    credits = [
        (_closes_ticket(part), 1.0 if is_met else FLAWED * _share_right(part, outcome, pairs))
        for part, is_met in zip(required, met, strict=True)
    ]
    work = fmean([credit for closes, credit in credits if not closes] or [1.0])
    return sum(credit * work if closes else credit for closes, credit in credits) / (len(required) + extras)


def _closes_ticket(part: Plain) -> bool:
    return isinstance(part, Write) and part.table == "ticket" and part.values == {"state": CLOSED}


def _share_right(part: Plain, outcome: Outcome, pairs: Pairs) -> float:
    match part:
        case Write(table=table, id=id) if (table, id) in pairs:
            wrong = {difference.field for difference in wrong_fields(part, pairs[table, id], pairs)}
            right = part.values.keys() - wrong - set(part.defaults)
            return len(right) / (len(right) + len(wrong))
        case Schedule():
            return schedules.share_right(part, outcome.changes)
        case Filter(table=table, rows=rows) if table in outcome.lists:
            return _gain(outcome.lists[table], set(rows))
        case Sorting(table=table, order=order) if table in outcome.lists:
            actual = outcome.lists[table].order
            leading = takewhile(lambda keys: keys[0] == keys[1], zip(order, actual, strict=False))
            return len(list(leading)) / max(len(order), len(actual))
    return 0.0


def _gain(listed: ListState, wanted: set[int]) -> float:
    """The overlap of the rows shown with those wanted, beyond what the unfiltered list has."""
    shown = set(listed.rows or ())
    overlap = len(shown & wanted) / (len(shown | wanted) or 1)
    unfiltered = len(wanted) / listed.total if listed.total else 0
    return (overlap - unfiltered) / (1 - unfiltered) if overlap > unfiltered else 0.0
