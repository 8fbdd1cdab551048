from collections.abc import Iterator

from compbench.authoring import Claim, Either, Example, Ledger

from .. import TeamBrief
from .workflow import Rules


def solve(ledger: Ledger, brief: TeamBrief[Rules]) -> Iterator[Claim | Either]:
    team = ledger.named("group", brief.team)
    members = [user for user in ledger.rows("user", group=team) if user["seniority"] != brief.rules.spared]
    for incident in ledger.rows("incident", group=team, state="New", assigned_to=None):
        fit = [user for user in members if user["skill"] == incident["category"]]
        yield Either([[Claim("update", incident, assigned_to=user)] for user in fit])
        yield Claim("note", incident, text=brief.rules.code)


_RECORDS = {
    "user": """
        name | group | skill   | seniority
        Ann  | Desk  | Email   | Junior
        Bo   | Desk  | Email   | Intermediate
        Cy   | Desk  | Email   | Senior
        Di   | Desk  | Network | Intermediate
        Ed   | Field | Network | Intermediate
    """,
    "incident": """
        number | group | state   | assigned_to | category | priority
        I1     | Desk  | New     |             | Email    | 2 - High
        I2     | Desk  | New     |             | Network  | 4 - Low
        I3     | Desk  | New     | Ann         | Email    | 4 - Low
        I4     | Desk  | On hold |             | Email    | 4 - Low
        I5     | Field | New     |             | Network  | 4 - Low
    """,
}


def examples() -> Iterator[Example]:
    for spared, one, other in [("Senior", "Ann", "Bo"), ("Junior", "Bo", "Cy")]:
        result = f"""
            update I1: assigned_to={one} OR update I1: assigned_to={other}
            update I2: assigned_to=Di + note I1: D1 + note I2: D1
        """
        yield Example(TeamBrief("Desk", Rules(spared, "D1")), result, _RECORDS)
