from collections.abc import Iterator

from compbench.task.checks.claims import Claim
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l2.coach_problems import Brief, Rules
from ..l2.thresholds import BELOW
from .sifting import chart
from .wording import qualifying, saying


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    rules = brief.rules
    case = {"summary": rules.summary, "impact": rules.impact, "group": brief.team}
    for id in qualifying(rules.threshold, chart(ledger, f"Problems finished by agent: {brief.team}")):
        yield Claim("create", "problem", assigned_to=ledger.row("user", id), **case)


# The counts add up to 47, so the mean is just under 6. The median is 4.5 and the mode is 3.
_COUNTS = {"Ann": 6, "Bo": 3, "Cy": 1, "Di": 16, "Ed": 3, "Flo": 4, "Gus": 9, "Hal": 5}


def examples() -> list[Example]:
    return [
        Example(
            Brief("Desk", Rules(saying(words, BELOW.values()), "Practice", "1 - High")),
            "\n".join(
                f"create problem: assigned_to={agent}, group=Desk, impact=1 - High, summary=Practice"
                for agent in coached
            ),
            charts={"Problems finished by agent: Desk": counts},
        )
        for words, counts, coached in [
            ("equal to the lowest", {"Ann": 2, "Bo": 3, "Cy": 2}, ["Ann", "Cy"]),
            ("less than or equal to the mode", _COUNTS, ["Bo", "Cy", "Ed"]),
            ("less than or equal to the median", _COUNTS, ["Bo", "Cy", "Ed", "Flo"]),
            ("less than or equal to the mean", _COUNTS, ["Bo", "Cy", "Ed", "Flo", "Hal"]),
        ]
    ]


CHECKS = Checks(solve, examples)
