from collections.abc import Iterator

from compbench.authoring import Claim, Either, Example, Ledger, Stored

from ..check_rules import picked, saying
from .workflow import KEEPS, Brief, Rules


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


def examples() -> Iterator[Example]:
    e1 = "delete E2 + delete E3 + update E1: cost_centre=CC-1"
    e2 = "delete E1 + delete E3 + update E2: cost_centre=CC-1"
    e3 = "delete E1 + delete E2 + update E3: cost_centre=CC-1"
    results = {"is filled in": e1, "the earliest": e2, "the highest": e3, "any one": f"{e1} OR {e2} OR {e3}"}
    for words, result in results.items():
        rules = Rules(saying(words, KEEPS.values()), "CC-1")
        yield Example(Brief("Ann", rules), result, {"expense": _EXPENSES})
