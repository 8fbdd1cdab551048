from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger, only

from .workflow import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    leaver, rules = only(ledger.rows("user", user_id=brief.user_id), "the leaver"), brief.rules
    for device in ledger.rows("hardware", assigned_to=leaver):
        yield Claim("update", device, assigned_to=None, state=rules.state, cost_centre=rules.cost_centre)
    yield Claim("delete", leaver)


_RECORDS = {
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
}


def examples() -> Iterator[Example]:
    released = "assigned_to=, cost_centre=CC-1, state=In repair"
    result = f"update H2: {released} + update H3: {released} + delete Ann Lee (alee2)"
    yield Example(Brief("Ann Lee", "alee2", Rules("In repair", "CC-1")), result, _RECORDS)
