from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger

from .. import TeamBrief
from ..chart_thresholds import BELOW
from ..check_rules import qualifying, worked_thresholds
from .workflow import Rules


def solve(ledger: Ledger, brief: TeamBrief[Rules]) -> Iterator[Claim]:
    case = {"summary": brief.rules.summary, "impact": brief.rules.impact, "group": brief.team}
    for agent in qualifying(ledger, f"Problems finished by agent: {brief.team}", brief.rules.threshold):
        yield Claim("create", "problem", assigned_to=agent, **case)


def examples() -> Iterator[Example]:
    line = "create problem: assigned_to={}, group=Desk, impact=1 - High, summary=Practice"
    for threshold, counts, agents in worked_thresholds(BELOW):
        brief, result = TeamBrief("Desk", Rules(threshold, "Practice", "1 - High")), map(line.format, agents)
        yield Example(brief, "\n".join(result), charts={"Problems finished by agent: Desk": counts})
