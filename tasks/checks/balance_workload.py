from collections.abc import Iterator

from compbench.work.claims import Claim, Either, only
from compbench.work.examples import Example
from compbench.work.ledger import Ledger
from compbench.work.task import Checks

from ..l2.balance_workload import PICKS, Brief, Rules
from .sifting import chart
from .wording import foremost, meaning, saying

_PICKS = {
    "the lowest": ("priority", "most"),
    "the highest": ("priority", "least"),
    "earliest date": ("created", "least"),
    "latest date": ("created", "most"),
}


def solve(ledger: Ledger, brief: Brief) -> Iterator[Either]:
    load = chart(ledger, f"Open problems by agent: {brief.team}")
    busiest = only((id for id in load if load[id] == max(load.values())), "the busiest agent")
    idlest = only((id for id in load if load[id] == min(load.values())), "the least busy agent")
    problems = ledger.rows("problem", assigned_to=busiest, state="Open")
    handover = {"assigned_to": ledger.row("user", idlest), "handover_code": brief.rules.code}
    picked = foremost(problems, *meaning(brief.rules.pick, _PICKS))
    yield Either([[Claim("update", problem, **handover)] for problem in picked])


_PROBLEMS = """
    number | assigned_to | state  | priority     | created
    P1     | Bo          | Open   | 4 - Low      | 2025-06-01
    P2     | Bo          | Open   | 2 - High     | 2025-07-01
    P3     | Bo          | Open   | 3 - Moderate | 2024-12-31
    P4     | Bo          | Open   | 4 - Low      | 2026-01-01
    P5     | Bo          | Closed | 5 - Planning | 2024-01-01
    P6     | Ann         | Open   | 1 - Critical | 2026-02-01
"""
EXAMPLES = [
    Example(
        Brief("Desk", Rules(saying(words, PICKS), "H1")),
        " OR ".join(f"update {problem}: assigned_to=Cy, handover_code=H1" for problem in moved),
        {"problem": _PROBLEMS},
        {"Open problems by agent: Desk": {"Ann": 3, "Bo": 4, "Cy": 1, "Di": 2}},
    )
    for words, moved in [
        ("the lowest", ["P1", "P4"]),
        ("the highest", ["P2"]),
        ("earliest date", ["P3"]),
        ("latest date", ["P4"]),
    ]
]

CHECKS = Checks(solve, EXAMPLES)
