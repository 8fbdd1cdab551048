"""The options for what a run costs."""

from dataclasses import dataclass

from compbench.agents.prices import Prices


@dataclass(frozen=True)
class CostOptions:
    def chosen_prices(self) -> Prices | None:
        return None
