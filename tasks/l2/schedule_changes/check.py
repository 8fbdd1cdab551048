import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise, permutations

from compbench.authoring import Claim, Example, Ledger, Stored, Timetable

from .workflow import Brief, Rules, Sequencing

_MINUTE = timedelta(minutes=1)


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim | Timetable]:
    """Tries every order back to back, and then pushes a valid one to each limit and a minute past it."""
    changes = ledger.rows("change", group=ledger.named("group", brief.team), state="Assess")
    opens, words = datetime.fromisoformat(brief.opens), str(brief.rules.sequencing)
    window = (datetime.fromisoformat(brief.closes) - opens) // _MINUTE
    largest = int(said[1]) if (said := re.search(r"at most (\d+) minutes", words)) else window
    minutes = {change["number"]: brief.rules.minutes[change["risk"]] for change in changes}

    def trial(order: Sequence[Stored], delay: int = 0, gap: int = 0, overrun: int = 0) -> Timetable:
        """The first starts after a delay and is followed by a gap. The last lasts longer by the overrun."""
        times, clock = {}, delay
        for change in order:
            end = clock + minutes[change["number"]] + (overrun if change is order[-1] else 0)
            times[change["number"]] = (opens + clock * _MINUTE, opens + end * _MINUTE)
            clock = end + (gap if change is order[0] else 0)
        ranked = "higher impact" not in words or all(a["impact"] <= b["impact"] for a, b in pairwise(order))
        fits = delay >= 0 and clock <= window and 0 <= gap <= largest
        return Timetable(times, valid=ranked and fits and not overrun)

    yield from (Claim("note", change, text=brief.rules.code) for change in changes)
    yield from map(trial, permutations(changes))
    order, slack = sorted(changes, key=lambda change: change["impact"]), window - sum(minutes.values())
    yield from (trial(order, delay=delay) for delay in (-1, slack, slack + 1))
    yield from (trial(order, gap=gap) for gap in (-1, largest, largest + 1, slack))
    yield from (trial(order, overrun=overrun) for overrun in (-1, 1))


_CHANGES = """
    number | group | state  | risk     | impact
    C1     | Desk  | Assess | High     | 3 - Low
    C2     | Desk  | Assess | Low      | 1 - High
    C3     | Desk  | Assess | Moderate | 3 - Low
    C4     | Desk  | New    | Low      | 1 - High
    C5     | Field | Assess | Low      | 1 - High
"""


def examples() -> Iterator[Example]:
    opens, closes, minutes = "2026-04-01 22:00", "2026-04-02 01:00", {"High": 90, "Moderate": 60, "Low": 30}
    notes = "note C1: CAB-1 + note C2: CAB-1 + note C3: CAB-1"
    for largest_gap, by_impact, terms in [
        (None, False, "C1 for 90 and C2 for 30 and C3 for 60"),
        (15, False, "C1 for 90 and C2 for 30 and C3 for 60 + with gaps of at most 15"),
        (20, True, "C2 for 30, then C1 for 90 and C3 for 60 + with gaps of at most 20"),
    ]:
        brief = Brief("Desk", opens, closes, "", Rules(minutes, Sequencing(largest_gap, by_impact), "CAB-1"))
        result = f"between {opens} and {closes} + schedule {terms} + {notes}"
        yield Example(brief, result, {"change": _CHANGES})
