from collections.abc import Iterator
from itertools import combinations, permutations

from compbench.authoring import Claim, Either, Example, Ledger, Stored

from .workflow import POLICIES, Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Either]:
    policy, code = str(brief.rules.policy), brief.rules.code

    def allowed(duplicate: Stored, original: Stored) -> bool:
        return "Either one" in policy or bool(duplicate["priority"] > original["priority"])

    def merge(duplicate: Stored, original: Stored) -> Iterator[Claim]:
        yield Claim("update", duplicate, handover_code=code, duplicate_of=original, state="Closed")
        if "a work note" in policy and original["priority"] == "1 - Critical":
            yield Claim("note", original, text=code)

    problems = ledger.rows("problem", assigned_to=ledger.named("user", brief.agent), state="Open")
    for pair in combinations(problems, 2):
        if pair[0]["summary"] == pair[1]["summary"]:
            yield Either([list(merge(*way)) for way in permutations(pair) if allowed(*way)])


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


def examples() -> Iterator[Example]:
    merge = "mark {0} as a duplicate of {1} + update {0}: handover_code=H1".format
    vpn, mail = merge("P1", "P3"), merge("P4", "P2")
    for policy, result in [
        ("priority", f"{vpn}\n{mail}"),
        ("critical", f"{vpn}\n{mail}\nnote P3: H1"),
        ("either", f"{vpn} OR {merge('P3', 'P1')}\n{mail} OR {merge('P2', 'P4')}"),
    ]:
        yield Example(Brief("Ann", Rules(POLICIES[policy], "H1")), result, {"problem": _PROBLEMS})
