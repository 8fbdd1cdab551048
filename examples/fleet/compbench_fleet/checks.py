"""A second opinion, from the words of protocol.md."""

from collections.abc import Iterator

from compbench.authoring import Checks, Claim, Example, Ledger

from .workflow import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    for van in ledger.rows("van", depot=ledger.named("location", brief.depot)):
        if van["state"] != "Booked in" and van["miles"] > brief.rules.limit:
            yield Claim("update", van, state="Booked in")
            yield Claim("create", "booking", van=van, garage=brief.rules.garage, account=brief.rules.account)


VANS = """
    plate | depot | state       | miles
    V1    | Leeds | On the road | 5001
    V2    | Leeds | On the road | 5000
    V3    | Leeds | Booked in   | 7000
    V4    | Oslo  | On the road | 7000
"""


def examples() -> list[Example]:
    brief = Brief("Leeds", Rules(5000, "Ace Motors", "FL-1"))
    return [Example(brief, "book V1 in: account=FL-1, garage=Ace Motors", {"van": VANS})]


CHECKS = Checks(solve, examples)
