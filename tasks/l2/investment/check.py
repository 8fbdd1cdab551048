from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from compbench.authoring import Claim, Either, Example, Ledger, Selection, Stored

from .workflow import WISHES, Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Either]:
    proposals = ledger.rows("expense", cost_centre=brief.rules.register, category="Project", state="Pending")
    subsets = [chosen for size in range(len(proposals) + 1) for chosen in combinations(proposals, size)]
    affordable = [chosen for chosen in subsets if _dollars(chosen, "amount") <= brief.rules.budget]
    most, wish = max(_dollars(chosen, "expected_return") for chosen in affordable), str(brief.wish)

    def deliver(chosen: Sequence[Stored]) -> list[Claim]:
        if "Delete the pending proposals that are not chosen" in wish:
            return [Claim("delete", proposal) for proposal in proposals if proposal not in chosen]
        if "numbers" not in wish:
            return [Claim("answer", most)]
        numbers = tuple(proposal["number"] for proposal in chosen)
        return [Claim("answer", Selection(numbers, most if "total expected return" in wish else None))]

    def notes(chosen: Sequence[Stored]) -> list[Claim]:
        return [Claim("note", proposal, text=brief.rules.code) for proposal in chosen]

    best = [chosen for chosen in affordable if _dollars(chosen, "expected_return") == most]
    yield Either([notes(chosen) + deliver(chosen) for chosen in best])


def _dollars(proposals: Sequence[Stored], field: str) -> Decimal:
    return Decimal(sum(proposal[field] for proposal in proposals)) / 100


# E1 has the best return, alone and for each dollar, but E2 and E3 beat it if the budget is $1,000.
_EXPENSES = """
    number | cost_centre | category | state    | amount  | expected_return
    E1     | CC-1        | Project  | Pending  | $600.00 | $1,300.00
    E2     | CC-1        | Project  | Pending  | $500.00 | $900.00
    E3     | CC-1        | Project  | Pending  | $500.00 | $900.00
    E4     | CC-1        | Project  | Rejected | $100.00 | $5,000.00
    E5     | CC-1        | Travel   | Pending  | $100.00 | $5,000.00
    E6     | CC-2        | Project  | Pending  | $100.00 | $5,000.00
"""


def examples() -> Iterator[Example]:
    for wish, budget, result in [
        ("total", 1000, "answer 1800 + note E2: F + note E3: F"),
        ("total", 999, "answer 1300 + note E1: F"),
        ("selection", 1000, "answer E2, E3 + note E2: F + note E3: F"),
        ("selection", 1100, " OR ".join(f"answer E1, {e} + note E1: F + note {e}: F" for e in ("E2", "E3"))),
        ("both", 1600, "answer E1, E2, E3; 3100 + note E1: F + note E2: F + note E3: F"),
        ("prune", 1000, "delete E1 + note E2: F + note E3: F"),
        ("prune", 1100, "delete E2 + note E1: F + note E3: F OR delete E3 + note E1: F + note E2: F"),
    ]:
        yield Example(Brief(WISHES[wish], Rules("CC-1", budget, "F")), result, {"expense": _EXPENSES})
