from collections.abc import Iterator
from datetime import date

from compbench.authoring import Claim, Condition, Example, Ledger, Op, Sort, Unclear
from compbench.domains.office import USER
from compbench.domains.service_desk import ASSET

from ...l1.filter import Listing
from ...l1.sort import Ordering
from ..check_queries import in_period, meeting, named_by, obstacles
from ..reporting_periods import Period
from .workflow import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    table, scope = brief.ordering.table, brief.scope.conditions
    sorts = [*brief.ordering.sorts, *brief.rules.tie_breaks[table.name].sorts]
    if blocked := list(obstacles(ledger, table, [*named_by(scope), *((sort.field, "") for sort in sorts)])):
        yield from blocked
        return
    if len({sort.field for sort in sorts}) < len(sorts):
        raise Unclear("the tie-break is one of the ticket's own fields")
    covered = in_period(ledger, table, brief.rules.periods[table.name])
    yield Claim("filter", table.name, rows=[row["id"] for row in meeting(ledger, covered, [scope])])
    yield Claim("sort", table.name, by=["-" * sort.descending + sort.field for sort in sorts])


def examples() -> Iterator[Example]:
    scope = Listing(ASSET, (Condition("location", Op.IS, "Oslo"),), every=True)
    ordering = Ordering(ASSET, (Sort("vendor", descending=True), Sort("category")))
    tie_breaks = {"user": Ordering(USER, (Sort("title"),)), "asset": Ordering(ASSET, (Sort("cost", True),))}
    rules = Rules(tie_breaks, {"asset": Period(ASSET["created"], date(2025, 1, 1), date(2025, 6, 30))})
    result = """
        filter asset: created ge 2025-01-01 and created le 2025-06-30 and location is Oslo
        sort asset: -vendor, category, -cost
    """
    yield Example(Brief(scope, ordering, rules), result)
