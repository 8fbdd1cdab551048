from collections.abc import Iterator
from datetime import date

from compbench.authoring import Claim, Example, Ledger
from compbench.domains.service_desk import CHANGE

from ..check_rules import qualifying, worked_thresholds
from .workflow import THRESHOLDS, Brief, Listing, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    agents = qualifying(ledger, f"Incidents finished by agent: {brief.team}", brief.rules.threshold)
    table, since = brief.listing.table.name, brief.rules.since.isoformat()
    theirs = [row for agent in agents for row in ledger.rows(table, assigned_to=agent)]
    yield Claim("filter", table, rows=sorted(row["id"] for row in theirs if row["created"] >= since))


def examples() -> Iterator[Example]:
    line = "filter change: assigned_to is {} and created ge 2025-09-01"
    for threshold, counts, agents in worked_thresholds(THRESHOLDS):
        brief = Brief("Desk", Listing(CHANGE), Rules(threshold, date(2025, 9, 1)))
        result = "\n".join(map(line.format, agents))
        yield Example(brief, result, charts={"Incidents finished by agent: Desk": counts})
