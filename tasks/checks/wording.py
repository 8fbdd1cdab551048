"""What the words of a rule mean, for the rules that several protocols have."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from compbench.task.checks.claims import Unclear, only
from compbench.task.checks.ledger import Ledger, Stored

T = TypeVar("T")


def meaning(rule: object, phrases: Mapping[str, T]) -> T:
    return only((value for phrase, value in phrases.items() if phrase in str(rule)), f"“{rule}”")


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
    return meaning(rule, levels)


def qualifying(threshold: object, counts: Mapping[int, int]) -> list[int]:
    """The ids whose count is as the threshold says."""
    bar, words = level(threshold, counts.values()), str(threshold)
    return [
        id
        for id, count in counts.items()
        if ("equal to" in words and count == bar)
        or ("less than" in words and count < bar)
        or ("greater than" in words and count > bar)
    ]
