from collections.abc import Iterator
from itertools import combinations, permutations

from compbench.task.checks.claims import Claim, Either
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger, Stored
from compbench.task.task import Checks

from ..l2.duplicate_problems import POLICIES, Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Either]:
    policy, code = str(brief.rules.policy), brief.rules.code

    def merge(duplicate: Stored, original: Stored) -> Iterator[Claim]:
        yield Claim("update", duplicate, handover_code=code, duplicate_of=original, state="Closed")
        if "add a work note" in policy and original["priority"] == "1 - Critical":
            yield Claim("note", original, text=code)

    problems = ledger.rows("problem", assigned_to=ledger.named("user", brief.agent), state="Open")
    for pair in combinations(problems, 2):
        if pair[0]["summary"] == pair[1]["summary"]:
            yield Either(
                [
                    list(merge(duplicate, original))
                    for duplicate, original in permutations(pair)
                    if "Either one" in policy or duplicate["priority"] > original["priority"]
                ]
            )


_PROBLEMS = """
    number | assigned_to | state  | summary          | priority
    P1     | Ann         | Open   | VPN down         | 3 - Moderate
    P2     | Ann         | Open   | Mail slow        | 2 - High
    P3     | Ann         | Open   | VPN down         | 1 - Critical
    P4     | Ann         | Open   | Mail slow        | 5 - Planning
    P5     | Ann         | Open   | VPN down in Oslo | 4 - Low
    P6     | Ann         | Closed | VPN down in Oslo | 2 - High
    P7     | Bo          | Open   | Mail slow        | 4 - Low
"""


def _merged(duplicate: str, original: str) -> str:
    return f"mark {duplicate} as a duplicate of {original} + update {duplicate}: handover_code=H1"


def examples() -> list[Example]:
    return [
        Example(Brief("Ann", Rules(POLICIES[policy], "H1")), "\n".join(result), {"problem": _PROBLEMS})
        for policy, result in [
            ("priority", [_merged("P1", "P3"), _merged("P4", "P2")]),
            ("critical", [_merged("P1", "P3"), _merged("P4", "P2"), "note P3: H1"]),
            (
                "either",
                [
                    f"{_merged('P1', 'P3')} OR {_merged('P3', 'P1')}",
                    f"{_merged('P2', 'P4')} OR {_merged('P4', 'P2')}",
                ],
            ),
        ]
    ]


CHECKS = Checks(solve, examples)
