from collections.abc import Iterator
from math import ceil

from compbench.task.checks.claims import Claim, only
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l2.restock import Brief, Rules
from ..l2.thresholds import STATISTICS
from .sifting import chart
from .wording import level, saying


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    stock, rules = chart(ledger, f"Stock by model: {brief.site}"), brief.rules
    scarcest = only((model for model in stock if stock[model] == min(stock.values())), "the scarcest model")
    item = only(ledger.rows("catalog_item", model=scarcest), "the model's catalog item")
    lacking = ceil(level(rules.level, stock.values())) - stock[scarcest]
    yield Claim("order", item["name"], quantity=lacking, location=brief.site, cost_centre=rules.cost_centre)


_ITEMS = """
    name   | model
    Dock   | M1
    Phone  | M2
    Tablet | M3
"""
# The counts add up to 44, so the mean is 7.33. The median is 6.5 and the mode is 5.
_STOCK = {"M1": 5, "M2": 2, "M3": 8, "M4": 5, "M5": 15, "M6": 9}


def examples() -> list[Example]:
    return [
        Example(
            Brief("Oslo office", Rules(saying(words, STATISTICS.values()), "CC-1")),
            f"order {quantity} Phone: cost_centre=CC-1, location=Oslo office",
            {"catalog_item": _ITEMS},
            {"Stock by model: Oslo office": stock},
        )
        for words, stock, quantity in [
            ("the highest", _STOCK, 13),
            ("the mean", _STOCK, 6),
            ("the mean", {"M1": 4, "M2": 1, "M3": 10}, 4),  # exactly 5, which is not rounded
            ("the median", _STOCK, 5),
            ("the median", {"M1": 4, "M2": 1, "M3": 10}, 3),
            ("the mode", _STOCK, 3),
        ]
    ]


CHECKS = Checks(solve, examples)
