from collections.abc import Iterator

from compbench.task.checks.claims import Claim, only
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l2.offboard import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    leaver, rules = only(ledger.rows("user", user_id=brief.user_id), "the leaver"), brief.rules
    for device in ledger.rows("hardware", assigned_to=leaver):
        yield Claim("update", device, assigned_to=None, state=rules.state, cost_centre=rules.cost_centre)
    yield Claim("delete", leaver)


def examples() -> list[Example]:
    return [
        Example(
            Brief("Ann Lee", "alee2", Rules("In repair", "CC-1")),
            """
            update H2: assigned_to=, cost_centre=CC-1, state=In repair
            update H3: assigned_to=, cost_centre=CC-1, state=In repair
            delete Ann Lee (alee2)
            """,
            {
                "user": """
                    name            | user_id
                    Ann Lee (alee)  | alee
                    Ann Lee (alee2) | alee2
                """,
                "hardware": """
                    tag | assigned_to     | state
                    H1  | Ann Lee (alee)  | In use
                    H2  | Ann Lee (alee2) | In use
                    H3  | Ann Lee (alee2) | In repair
                """,
            },
        )
    ]


CHECKS = Checks(solve, examples)
