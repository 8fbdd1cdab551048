"""The options for what a run costs."""

from dataclasses import dataclass
from math import inf
from typing import Annotated

from typer import Option

from compbench.agents.prices import Prices, read_prices
from compbench.errors import UsageError

_PRICES = "Dollars for a million tokens, such as input=3,output=15. You may add cached_input and cache_write."


@dataclass(frozen=True)
class GivenPrices:
    prices: Annotated[str | None, Option(help=_PRICES)] = None

    def chosen_prices(self) -> Prices | None:
        return None if self.prices is None else read_prices(self.prices)


@dataclass(frozen=True)
class CostOptions(GivenPrices):
    max_cost: Annotated[
        float | None, Option(metavar="DOLLARS", help="Begin no more episodes once the run has cost this.")
    ] = None

    def limit(self) -> float | None:
        if self.max_cost is not None and not 0 < self.max_cost < inf:
            raise UsageError(f"--max-cost is a number of dollars above 0, not {self.max_cost:g}.")
        return self.max_cost
