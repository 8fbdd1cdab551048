from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger, only

from ..check_rules import picked, saying
from .workflow import PICKS, Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    devices = ledger.rows("hardware", assigned_to=ledger.named("user", brief.person))
    laptops = [device for device in devices if ledger.row("model", device["model"])["type"] == "Laptop"]
    laptop = only(picked(ledger, laptops, brief.rules.pick), "the laptop")
    yield Claim("note", laptop, text=brief.rules.code)
    yield Claim("answer", laptop["warranty_end"])


_RECORDS = {
    "model": """
        name  | type
        Book  | Laptop
        Slate | Tablet
    """,
    "hardware": """
        tag | assigned_to | model | purchased  | cost      | warranty_end
        H1  | Ann         | Book  | 2025-01-01 | $1,100.00 | 2028-01-01
        H2  | Ann         | Book  | 2022-12-31 | $1,200.00 | 2029-02-02
        H3  | Ann         | Book  | 2024-05-05 | $1,200.50 | 2027-03-03
        H4  | Ann         | Book  | 2023-05-05 | $990.00   | 2026-04-04
        H5  | Ann         | Slate | 2026-01-01 | $300.00   | 2030-05-05
        H6  | Bo          | Book  | 2021-01-01 | $2,000.00 | 2024-06-06
    """,
}


def examples() -> Iterator[Example]:
    for words, result in [
        ("latest", "note H1: W1 + answer 2028-01-01"),
        ("earliest", "note H2: W1 + answer 2029-02-02"),
        ("highest", "note H3: W1 + answer 2027-03-03"),
        ("lowest", "note H4: W1 + answer 2026-04-04"),
    ]:
        yield Example(Brief("Ann", Rules(saying(words, PICKS), "W1")), result, _RECORDS)
