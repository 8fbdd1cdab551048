from collections.abc import Iterator

from compbench.task.checks.claims import Claim
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l2.reward_agents import Brief, Rules
from ..l2.thresholds import ABOVE
from .sifting import chart
from .wording import qualifying, saying


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    rules = brief.rules
    for id in qualifying(rules.threshold, chart(ledger, f"Incidents finished by agent: {brief.team}")):
        agent = ledger.row("user", id)
        yield Claim("order", rules.item, quantity=1, requested_for=agent, cost_centre=rules.cost_centre)


# The counts add up to 56, so the mean is 7. The median is 7.5 and the mode is 10.
_COUNTS = {"Ann": 7, "Bo": 10, "Cy": 1, "Di": 12, "Ed": 10, "Flo": 2, "Gus": 8, "Hal": 6}


def examples() -> list[Example]:
    return [
        Example(
            Brief("Desk", Rules(saying(words, ABOVE.values()), "Tablet", "CC-1")),
            "\n".join(f"order 1 Tablet: cost_centre=CC-1, requested_for={agent}" for agent in rewarded),
            charts={"Incidents finished by agent: Desk": counts},
        )
        for words, counts, rewarded in [
            ("equal to the highest", {"Ann": 10, "Bo": 9, "Cy": 10}, ["Ann", "Cy"]),
            ("greater than or equal to the mode", _COUNTS, ["Bo", "Di", "Ed"]),
            ("greater than or equal to the median", _COUNTS, ["Bo", "Di", "Ed", "Gus"]),
            ("greater than or equal to the mean", _COUNTS, ["Ann", "Bo", "Di", "Ed", "Gus"]),
        ]
    ]


CHECKS = Checks(solve, examples)
