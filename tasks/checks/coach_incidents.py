from collections.abc import Iterator

from compbench.task.checks.claims import Claim
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l2.coach_incidents import Brief, Rules
from ..l2.thresholds import BELOW
from .sifting import chart
from .wording import qualifying, saying


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    rules = brief.rules
    for id in qualifying(rules.threshold, chart(ledger, f"Incidents finished by agent: {brief.team}")):
        agent = ledger.row("user", id)
        yield Claim(
            "create",
            "incident",
            caller=agent,
            assigned_to=agent,
            summary=rules.summary,
            urgency=rules.urgency,
        )


# The counts add up to 42, so the mean is 6. The median is 4 and the mode is 3.
_COUNTS = {"Ann": 6, "Bo": 3, "Cy": 1, "Di": 16, "Ed": 3, "Flo": 4, "Gus": 9}


def examples() -> list[Example]:
    return [
        Example(
            Brief("Desk", Rules(saying(words, BELOW.values()), "Coaching", "2 - Medium")),
            "\n".join(
                f"create incident: assigned_to={agent}, caller={agent}, summary=Coaching, urgency=2 - Medium"
                for agent in coached
            ),
            charts={"Incidents finished by agent: Desk": _COUNTS},
        )
        for words, coached in [
            ("equal to the lowest", ["Cy"]),
            ("less than or equal to the mode", ["Bo", "Cy", "Ed"]),
            ("less than or equal to the median", ["Bo", "Cy", "Ed", "Flo"]),
            ("less than or equal to the mean", ["Ann", "Bo", "Cy", "Ed", "Flo"]),
        ]
    ]


CHECKS = Checks(solve, examples)
