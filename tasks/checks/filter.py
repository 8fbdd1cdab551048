from collections.abc import Iterator
from datetime import date

from compbench.domains.office.tables import USER
from compbench.domains.service_desk.tables.property import ASSET
from compbench.task.checks.claims import Claim
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks
from compbench.world.query import Condition, Op

from ..l1.filter import Listing
from ..l2.filter import Brief, Rules
from ..l2.periods import Period
from .sifting import meeting, named_by, obstacles


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    table, conditions = brief.listing.table, brief.listing.conditions
    if blocked := list(obstacles(ledger, table, named_by(conditions))):
        yield from blocked
        return
    period = brief.rules.periods[table.name]
    first, last = period.first.isoformat(), period.last.isoformat()
    covered = [row for row in ledger.rows(table.name) if first <= (row[period.field.name] or "") <= last]
    groups = [conditions] if brief.listing.every else [(condition,) for condition in conditions]
    yield Claim("filter", table.name, rows=[row["id"] for row in meeting(ledger, covered, groups)])


_CONDITIONS = (Condition("state", Op.IS, "Retired"), Condition("vendor", Op.EMPTY))
_RULES = Rules(
    {
        "user": Period(USER["start_date"], date(2020, 1, 1), date(2020, 12, 31)),
        "asset": Period(ASSET["purchased"], date(2025, 1, 1), date(2025, 6, 30)),
    }
)


def examples() -> list[Example]:
    return [
        Example(
            Brief(Listing(ASSET, _CONDITIONS, every=True), _RULES),
            """
            filter asset: purchased ge 2025-01-01 and purchased le 2025-06-30 and state is Retired \
                and vendor empty
            """,
        ),
        Example(
            Brief(Listing(ASSET, _CONDITIONS, every=False), _RULES),
            """
            filter asset: purchased ge 2025-01-01 and purchased le 2025-06-30 and state is Retired
            filter asset: purchased ge 2025-01-01 and purchased le 2025-06-30 and vendor empty
            """,
        ),
    ]


CHECKS = Checks(solve, examples)
