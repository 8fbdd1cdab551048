from collections.abc import Iterator

from compbench.domains.service_desk.tables.property import HARDWARE
from compbench.domains.service_desk.tables.service import PROBLEM
from compbench.task.checks.claims import Claim, Unclear
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l1.create import Entry
from ..l2.create import Brief, Rules, Stamp
from .sifting import obstacles


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    table, values = brief.entry.table, brief.entry.values
    stamp = brief.rules.stamps[table.name]
    if stamp.field.name in values:
        raise Unclear(f"the ticket and the stamp both set {stamp.field.label}")
    yield from obstacles(ledger, table, values.items())
    yield Claim("create", table.name, **values, **{stamp.field.name: stamp.text})


_RULES = Rules(
    {
        "problem": Stamp(PROBLEM["handover_code"], "H1"),
        "hardware": Stamp(HARDWARE["cost_centre"], "CC-1"),
    }
)


def examples() -> list[Example]:
    return [
        Example(
            Brief(Entry(PROBLEM, {"summary": "VPN down", "known_error": "Yes"}), _RULES),
            "create problem: handover_code=H1, known_error=Yes, summary=VPN down",
        ),
        Example(
            Brief(Entry(HARDWARE, {"tag": "T1", "model": "M1"}), _RULES),
            "create hardware: cost_centre=CC-1, model=M1, tag=T1",
        ),
    ]


CHECKS = Checks(solve, examples)
