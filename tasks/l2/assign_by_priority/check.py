from collections.abc import Iterator

from compbench.authoring import Claim, Either, Example, Ledger, only

from .. import TeamBrief
from .workflow import Ladder, Rules


def solve(ledger: Ledger, brief: TeamBrief[Rules]) -> Iterator[Claim | Either]:
    team = ledger.named("group", brief.team)
    rungs = [rung.split(" for ") for rung in str(brief.rules.ladder).split("; ")]
    for incident in ledger.rows("incident", group=team, state="New", assigned_to=None):
        seniority = only((who for who, what in rungs if incident["priority"] in what), "the seniority")
        fit = ledger.rows("user", group=team, skill=incident["category"], seniority=seniority)
        yield Either([[Claim("update", incident, assigned_to=user)] for user in fit])
        yield Claim("note", incident, text=brief.rules.code)


_RECORDS = {
    "user": """
        name | group | skill   | seniority
        Ann  | Desk  | Email   | Junior
        Bo   | Desk  | Email   | Intermediate
        Cy   | Desk  | Email   | Senior
        Di   | Desk  | Network | Junior
        Ed   | Desk  | Network | Junior
        Flo  | Field | Email   | Senior
    """,
    "incident": """
        number | group | state   | assigned_to | category | priority
        I1     | Desk  | New     |             | Email    | 2 - High
        I2     | Desk  | New     |             | Email    | 3 - Moderate
        I3     | Desk  | New     |             | Network  | 5 - Planning
        I4     | Desk  | New     | Ann         | Email    | 4 - Low
        I5     | Desk  | On hold |             | Email    | 4 - Low
        I6     | Field | New     |             | Email    | 1 - Critical
    """,
}


def examples() -> Iterator[Example]:
    for senior, junior, high, moderate in [(1, 3, "Bo", "Ann"), (2, 4, "Cy", "Bo"), (3, 5, "Cy", "Cy")]:
        result = f"""
            update I1: assigned_to={high} + update I2: assigned_to={moderate}
            update I3: assigned_to=Di OR update I3: assigned_to=Ed
            note I1: D1 + note I2: D1 + note I3: D1
        """
        yield Example(TeamBrief("Desk", Rules(Ladder(senior, junior), "D1")), result, _RECORDS)
