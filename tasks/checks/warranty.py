from collections.abc import Iterator

from compbench.task.checks.claims import Claim, only
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l2.warranty import PICKS, Brief, Rules
from .wording import picked, saying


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


def examples() -> list[Example]:
    return [
        Example(Brief("Ann", Rules(saying(words, PICKS), "W1")), f"note {laptop}: W1\nanswer {day}", _RECORDS)
        for words, laptop, day in [
            ("latest", "H1", "2028-01-01"),
            ("earliest", "H2", "2029-02-02"),
            ("highest", "H3", "2027-03-03"),
            ("lowest", "H4", "2026-04-04"),
        ]
    ]


CHECKS = Checks(solve, examples)
