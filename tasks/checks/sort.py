from collections.abc import Iterator
from datetime import date

from compbench.domains.office.tables import USER
from compbench.domains.service_desk.tables.property import ASSET
from compbench.task.checks.claims import Claim, Unclear
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks
from compbench.world.query import Condition, Op, Sort

from ..l1.filter import Listing
from ..l1.sort import Ordering
from ..l2.periods import Period
from ..l2.sort import Brief, Rules
from .sifting import meeting, named_by, obstacles


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    table, scope = brief.ordering.table, brief.scope.conditions
    sorts = [*brief.ordering.sorts, *brief.rules.tie_breaks[table.name].sorts]
    if blocked := list(obstacles(ledger, table, [*named_by(scope), *((sort.field, "") for sort in sorts)])):
        yield from blocked
        return
    if len({sort.field for sort in sorts}) < len(sorts):
        raise Unclear("the tie-break is one of the ticket's own fields")
    period = brief.rules.periods[table.name]
    covered = [
        row for row in ledger.rows(table.name) if str(period.first) <= row["created"] <= str(period.last)
    ]
    rows = meeting(ledger, covered, [scope])
    yield Claim("filter", table.name, rows=[row["id"] for row in rows])
    yield Claim(
        "sort", table.name, by=[f"-{sort.field}" if sort.descending else sort.field for sort in sorts]
    )


_ASSET, _USER = ASSET, USER


def examples() -> list[Example]:
    return [
        Example(
            Brief(
                Listing(_ASSET, (Condition("location", Op.IS, "Oslo"),), every=True),
                Ordering(_ASSET, (Sort("vendor", descending=True), Sort("category"))),
                Rules(
                    {
                        "user": Ordering(_USER, (Sort("title"),)),
                        "asset": Ordering(_ASSET, (Sort("cost", True),)),
                    },
                    {"asset": Period(_ASSET["created"], date(2025, 1, 1), date(2025, 6, 30))},
                ),
            ),
            """
            filter asset: created ge 2025-01-01 and created le 2025-06-30 and location is Oslo
            sort asset: -vendor, category, -cost
            """,
        )
    ]


CHECKS = Checks(solve, examples)
