from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger, Unclear
from compbench.domains.service_desk import HARDWARE, PROBLEM

from ...l1.create import Entry
from ..check_queries import obstacles
from .workflow import Brief, Rules, Stamp


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    table, values = brief.entry.table, brief.entry.values
    stamp = brief.rules.stamps[table.name]
    if stamp.field.name in values:
        raise Unclear(f"the ticket and the stamp both set {stamp.field.label}")
    yield from obstacles(ledger, table, values.items())
    yield Claim("create", table.name, **values, **{stamp.field.name: stamp.text})


def examples() -> Iterator[Example]:
    handover, cost_centre = Stamp(PROBLEM["handover_code"], "H1"), Stamp(HARDWARE["cost_centre"], "CC-1")
    rules = Rules({"problem": handover, "hardware": cost_centre})
    yield Example(
        Brief(Entry(PROBLEM, {"summary": "VPN down", "known_error": "Yes"}), rules),
        "create problem: handover_code=H1, known_error=Yes, summary=VPN down",
    )
    yield Example(
        Brief(Entry(HARDWARE, {"tag": "T1", "model": "M1"}), rules),
        "create hardware: cost_centre=CC-1, model=M1, tag=T1",
    )
