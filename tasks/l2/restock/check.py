from collections.abc import Iterator
from math import ceil

from compbench.authoring import Claim, Example, Ledger, only

from ..chart_thresholds import STATISTICS
from ..check_queries import chart
from ..check_rules import level, saying
from .workflow import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    stock, rules = chart(ledger, f"Stock by model: {brief.site}"), brief.rules
    scarcest = only((model for model in stock if stock[model] == min(stock.values())), "the scarcest model")
    item = only(ledger.rows("catalog_item", model=scarcest), "the model's catalog item")
    lacking = ceil(level(rules.level, stock.values())) - stock[scarcest]
    yield Claim("order", item["name"], quantity=lacking, location=brief.site, cost_centre=rules.cost_centre)


def examples() -> Iterator[Example]:
    records = {"catalog_item": "name | model\nDock | M1\nPhone | M2\nTablet | M3"}
    six = {"M1": 5, "M2": 2, "M3": 8, "M4": 5, "M5": 15, "M6": 9}  # mean 7.33, median 6.5, mode 5
    three = {"M1": 4, "M2": 1, "M3": 10}  # the mean is exactly 5, which is not rounded
    for stock, quantities in [
        (six, {"the highest": 13, "the mean": 6, "the median": 5, "the mode": 3}),
        (three, {"the mean": 4, "the median": 3}),
    ]:
        for words, quantity in quantities.items():
            brief = Brief("Oslo office", Rules(saying(words, STATISTICS.values()), "CC-1"))
            result = f"order {quantity} Phone: cost_centre=CC-1, location=Oslo office"
            yield Example(brief, result, records, {"Stock by model: Oslo office": stock})
