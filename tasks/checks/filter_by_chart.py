from collections.abc import Iterator
from datetime import date

from compbench.domains.service_desk.tables.service import CHANGE
from compbench.task.checks.claims import Claim
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l2.filter_by_chart import THRESHOLDS, Brief, Listing, Rules
from .sifting import chart
from .wording import qualifying, saying


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    table, since = brief.listing.table.name, brief.rules.since.isoformat()
    agents = qualifying(brief.rules.threshold, chart(ledger, f"Incidents finished by agent: {brief.team}"))
    theirs = [row for agent in agents for row in ledger.rows(table, assigned_to=agent)]
    yield Claim("filter", table, rows=sorted(row["id"] for row in theirs if row["created"] >= since))


# The counts add up to 42, so the mean is 6. The median is 4 and the mode is 3.
_COUNTS = {"Ann": 6, "Bo": 3, "Cy": 1, "Di": 16, "Ed": 3, "Flo": 4, "Gus": 9}


def examples() -> list[Example]:
    return [
        Example(
            Brief("Desk", Listing(CHANGE), Rules(saying(words, THRESHOLDS.values()), date(2025, 9, 1))),
            "\n".join(f"filter change: assigned_to is {agent} and created ge 2025-09-01" for agent in agents),
            charts={"Incidents finished by agent: Desk": _COUNTS},
        )
        for words, agents in [
            ("equal to the lowest", ["Cy"]),
            ("less than or equal to the mode", ["Bo", "Cy", "Ed"]),
            ("less than or equal to the median", ["Bo", "Cy", "Ed", "Flo"]),
            ("less than or equal to the mean", ["Ann", "Bo", "Cy", "Ed", "Flo"]),
            ("equal to the highest", ["Di"]),
            ("greater than or equal to the mode", ["Ann", "Bo", "Di", "Ed", "Flo", "Gus"]),
            ("greater than or equal to the median", ["Ann", "Di", "Flo", "Gus"]),
            ("greater than or equal to the mean", ["Ann", "Di", "Gus"]),
        ]
    ]


CHECKS = Checks(solve, examples)
