"""Ordering from the service catalog."""

from collections.abc import Mapping

from compbench.work.desk import Blocked
from compbench.world.order_forms import OPTION_LABELS

from .clerk import CONTROLS, Clerk
from .forms import fill_in
from .navigation import open_module


def order(
    clerk: Clerk, item: str, quantity: int, options: Mapping[str, str], delivery: Mapping[str, str]
) -> None:
    open_module(clerk, "/catalog")
    clerk.enter("Search the catalog", item)
    clerk.press("Search")
    clerk.click(clerk.main.one("link", item), f'Open "{item}".')
    if not clerk.main.maybe("button", "Add to cart"):
        raise Blocked(f"{item}: the catalog says that it cannot be ordered.")
    for name in options:
        if not clerk.main.maybe(CONTROLS, OPTION_LABELS[name]):
            raise Blocked(f"{OPTION_LABELS[name]}: the item has no such option.")
    for name, text in options.items():
        clerk.enter(OPTION_LABELS[name], text)
    clerk.enter("Quantity", str(quantity))
    clerk.press("Add to cart")
    fill_in(clerk, clerk.company.tables["request"], delivery)
    clerk.press("Place order")
