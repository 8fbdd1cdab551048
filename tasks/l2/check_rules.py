"""For the checks: what the words of a rule mean, for the rules that several protocols have."""

import operator
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from compbench.authoring import Ledger, Stored, Unclear, only

from .check_queries import chart

T = TypeVar("T")


def saying(phrase: str, rules: Iterable[T]) -> T:
    """The rule that an example is about, chosen by its words so that a rule that belies them is caught."""
    return only((rule for rule in rules if phrase in str(rule)), f"a rule that says “{phrase}”")


def picked(ledger: Ledger, rows: Sequence[Stored], rule: object) -> list[Stored]:
    """The rows that tie for a rule such as "with the lowest Priority (5 is the lowest)"."""
    said = re.search(r"(lowest|highest|earliest|latest) (?:date in )?(.+?)( \(\d is the \w+\))?$", str(rule))
    if not said or not rows:
        raise Unclear(f"there is no record “{rule}”")
    extreme, label, counts_down = said.groups()
    fields = ledger.world.tables[rows[0].table].fields
    field = only((name for name in fields if fields[name].label == label), f"the field {label}")
    values = sorted((row[field] for row in rows), reverse=bool(counts_down))
    return [row for row in rows if row[field] == values[-1 if extreme in ("highest", "latest") else 0]]


def level(rule: object, counts: Iterable[int]) -> Fraction:
    ranked = sorted(counts)
    size, tally = len(ranked), Counter(ranked)
    if "the mode" in str(rule):
        return Fraction(only((count for count in tally if tally[count] == max(tally.values())), "the mode"))
    levels = {
        "the lowest": Fraction(ranked[0]),
        "the highest": Fraction(ranked[-1]),
        "the mean": Fraction(sum(ranked), size),
        "the median": Fraction(ranked[(size - 1) // 2] + ranked[size // 2], 2),
    }
    return only((value for phrase, value in levels.items() if phrase in str(rule)), f"“{rule}”")


def qualifying(ledger: Ledger, title: str, threshold: object) -> list[Stored]:
    """The agents whose count on a chart is as the threshold says."""
    counts, words = chart(ledger, title), str(threshold)
    bar = level(threshold, counts.values())
    sides = {"equal to": operator.eq, "less than": operator.lt, "greater than": operator.gt}
    tests = [test for phrase, test in sides.items() if phrase in words]
    return [ledger.row("user", id) for id, count in counts.items() if any(test(count, bar) for test in tests)]


_ODD = {"Ann": 6, "Bo": 3, "Cy": 1, "Di": 16, "Ed": 3, "Flo": 4, "Gus": 9}  # mean 6, median 4, mode 3
_EVEN = {**_ODD, "Hal": 5}  # mean just under 6, median 4.5, mode 3
_HIGH = {"Ann": 7, "Bo": 10, "Cy": 1, "Di": 12, "Ed": 10, "Flo": 2, "Gus": 8, "Hal": 6}  # 7, 7.5 and 10
_WORKED = {
    "equal to the lowest": [(_ODD, "Cy"), ({"Ann": 2, "Bo": 3, "Cy": 2}, "Ann Cy")],
    "less than or equal to the mode": [(_ODD, "Bo Cy Ed"), (_EVEN, "Bo Cy Ed")],
    "less than or equal to the median": [(_ODD, "Bo Cy Ed Flo"), (_EVEN, "Bo Cy Ed Flo")],
    "less than or equal to the mean": [(_ODD, "Ann Bo Cy Ed Flo"), (_EVEN, "Bo Cy Ed Flo Hal")],
    "equal to the highest": [(_ODD, "Di"), ({"Ann": 10, "Bo": 9, "Cy": 10}, "Ann Cy")],
    "greater than or equal to the mode": [(_ODD, "Ann Bo Di Ed Flo Gus"), (_HIGH, "Bo Di Ed")],
    "greater than or equal to the median": [(_ODD, "Ann Di Flo Gus"), (_HIGH, "Bo Di Ed Gus")],
    "greater than or equal to the mean": [(_ODD, "Ann Di Gus"), (_HIGH, "Ann Bo Di Ed Gus")],
}


def worked_thresholds(thresholds: Mapping[str, T]) -> Iterator[tuple[T, Mapping[str, int], list[str]]]:
    """For the examples: each threshold with a chart, and the agents who pass it there."""
    for threshold in thresholds.values():
        words = only((words for words in _WORKED if words in str(threshold)), f"“{threshold}”")
        yield from ((threshold, counts, agents.split()) for counts, agents in _WORKED[words])
