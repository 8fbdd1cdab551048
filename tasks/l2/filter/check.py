from collections.abc import Iterator
from datetime import date

from compbench.authoring import Claim, Condition, Example, Ledger, Op
from compbench.domains.office import USER
from compbench.domains.service_desk import ASSET

from ...l1.filter import Listing
from ..check_queries import in_period, meeting, named_by, obstacles
from ..reporting_periods import Period
from .workflow import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    table, conditions = brief.listing.table, brief.listing.conditions
    if blocked := list(obstacles(ledger, table, named_by(conditions))):
        yield from blocked
        return
    covered = in_period(ledger, table, brief.rules.periods[table.name])
    groups = [conditions] if brief.listing.every else [(condition,) for condition in conditions]
    yield Claim("filter", table.name, rows=[row["id"] for row in meeting(ledger, covered, groups)])


def examples() -> Iterator[Example]:
    conditions = (Condition("state", Op.IS, "Retired"), Condition("vendor", Op.EMPTY))
    users = Period(USER["start_date"], date(2020, 1, 1), date(2020, 12, 31))
    rules = Rules({"user": users, "asset": Period(ASSET["purchased"], date(2025, 1, 1), date(2025, 6, 30))})
    dated = "filter asset: purchased ge 2025-01-01 and purchased le 2025-06-30"
    for every, result in [
        (True, f"{dated} and state is Retired and vendor empty"),
        (False, f"{dated} and state is Retired\n{dated} and vendor empty"),
    ]:
        yield Example(Brief(Listing(ASSET, conditions, every), rules), result)
