from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger

from .. import TeamBrief
from ..chart_thresholds import BELOW
from ..check_rules import qualifying, worked_thresholds
from .workflow import Rules


def solve(ledger: Ledger, brief: TeamBrief[Rules]) -> Iterator[Claim]:
    coaching = {"summary": brief.rules.summary, "urgency": brief.rules.urgency}
    for agent in qualifying(ledger, f"Incidents finished by agent: {brief.team}", brief.rules.threshold):
        yield Claim("create", "incident", caller=agent, assigned_to=agent, **coaching)


def examples() -> Iterator[Example]:
    line = "create incident: assigned_to={0}, caller={0}, summary=Coaching, urgency=2 - Medium"
    for threshold, counts, agents in worked_thresholds(BELOW):
        brief = TeamBrief("Desk", Rules(threshold, "Coaching", "2 - Medium"))
        result = "\n".join(map(line.format, agents))
        yield Example(brief, result, charts={"Incidents finished by agent: Desk": counts})
