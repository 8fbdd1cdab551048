from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger

from .. import TeamBrief
from ..chart_thresholds import ABOVE
from ..check_rules import qualifying, worked_thresholds
from .workflow import Rules


def solve(ledger: Ledger, brief: TeamBrief[Rules]) -> Iterator[Claim]:
    rules = brief.rules
    for agent in qualifying(ledger, f"Incidents finished by agent: {brief.team}", rules.threshold):
        yield Claim("order", rules.item, quantity=1, requested_for=agent, cost_centre=rules.cost_centre)


def examples() -> Iterator[Example]:
    line = "order 1 Tablet: cost_centre=CC-1, requested_for={}"
    for threshold, counts, agents in worked_thresholds(ABOVE):
        brief, result = TeamBrief("Desk", Rules(threshold, "Tablet", "CC-1")), map(line.format, agents)
        yield Example(brief, "\n".join(result), charts={"Incidents finished by agent: Desk": counts})
