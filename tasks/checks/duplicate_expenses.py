from collections.abc import Iterator

from compbench.task.checks.claims import Claim, Either
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger, Stored
from compbench.task.task import Checks

from ..l2.duplicate_expenses import KEEPS, Brief, Rules
from .wording import picked, saying


def solve(ledger: Ledger, brief: Brief) -> Iterator[Either]:
    def keepable(alike: list[Stored]) -> list[Stored]:
        if (words := str(brief.rules.keep)) == "any one":
            return alike
        if f"{ledger.world.tables['expense']['change'].label} is filled in" in words:
            return [expense for expense in alike if expense["change"]]
        return picked(ledger, alike, words)

    def keep(kept: Stored, alike: list[Stored]) -> list[Claim]:
        deleted = [Claim("delete", other) for other in alike if other is not kept]
        return [Claim("update", kept, cost_centre=brief.rules.cost_centre), *deleted]

    pending = ledger.rows("expense", user=ledger.named("user", brief.claimant), state="Pending")
    for summary in sorted({expense["summary"] for expense in pending}):
        alike = [expense for expense in pending if expense["summary"] == summary]
        if len(alike) > 1:
            yield Either([keep(kept, alike) for kept in keepable(alike)])


_EXPENSES = """
    number | user | state   | summary    | date       | amount    | change
    E1     | Ann  | Pending | Hotel      | 2026-01-02 | $999.00   | C1
    E2     | Ann  | Pending | Hotel      | 2025-12-31 | $998.00   |
    E3     | Ann  | Pending | Hotel      | 2026-01-01 | $1,001.00 |
    E4     | Ann  | Pending | Hotel Oslo | 2025-01-01 | $999.00   |
    E5     | Ann  | Paid    | Hotel      | 2025-01-01 | $2,000.00 | C2
    E6     | Bo   | Pending | Hotel      | 2025-01-01 | $2,000.00 | C3
"""
_KEEP_E1 = "delete E2 + delete E3 + update E1: cost_centre=CC-1"
_KEEP_E2 = "delete E1 + delete E3 + update E2: cost_centre=CC-1"
_KEEP_E3 = "delete E1 + delete E2 + update E3: cost_centre=CC-1"


def examples() -> list[Example]:
    return [
        Example(Brief("Ann", Rules(saying(words, KEEPS.values()), "CC-1")), result, {"expense": _EXPENSES})
        for words, result in [
            ("is filled in", _KEEP_E1),
            ("the earliest", _KEEP_E2),
            ("the highest", _KEEP_E3),
            ("any one", f"{_KEEP_E1} OR {_KEEP_E2} OR {_KEEP_E3}"),
        ]
    ]


CHECKS = Checks(solve, examples)
