from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger, only

from .. import TeamBrief
from ..check_queries import chart
from ..check_rules import picked, saying
from .workflow import PICKS, Rules


def solve(ledger: Ledger, brief: TeamBrief[Rules]) -> Iterator[Claim]:
    load = chart(ledger, f"Open problems by agent: {brief.team}")
    busiest = only((id for id in load if load[id] == max(load.values())), "the busiest agent")
    idlest = only((id for id in load if load[id] == min(load.values())), "the least busy agent")
    problems = ledger.rows("problem", assigned_to=busiest, state="Open")
    problem = only(picked(ledger, problems, brief.rules.pick), "the problem to move")
    yield Claim("update", problem, assigned_to=ledger.row("user", idlest), handover_code=brief.rules.code)


_PROBLEMS = """
    number | assigned_to | state  | priority     | created
    P1     | Bo          | Open   | 4 - Low      | 2025-06-01
    P2     | Bo          | Open   | 2 - High     | 2025-07-01
    P3     | Bo          | Open   | 3 - Moderate | 2024-12-31
    P4     | Bo          | Open   | 3 - Moderate | 2026-01-01
    P5     | Bo          | Closed | 5 - Planning | 2024-01-01
    P6     | Ann         | Open   | 1 - Critical | 2026-02-01
"""


def examples() -> Iterator[Example]:
    records = {"problem": _PROBLEMS}
    charts = {"Open problems by agent: Desk": {"Ann": 3, "Bo": 4, "Cy": 1, "Di": 2}}
    for words, moved in [("lowest", "P1"), ("highest", "P2"), ("earliest", "P3"), ("latest", "P4")]:
        brief = TeamBrief("Desk", Rules(saying(words, PICKS), "H1"))
        yield Example(brief, f"update {moved}: assigned_to=Cy, handover_code=H1", records, charts)
