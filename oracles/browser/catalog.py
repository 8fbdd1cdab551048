"""Ordering from the service catalog."""

from collections.abc import Mapping

from compbench.task.desk import Blocked
from compbench.world.actions import Action
from compbench.world.records import Record

from .clerk import Clerk
from .forms import enter_arguments, fill_in
from .navigation import open_module


def order(clerk: Clerk, action: Action, item: Record, texts: Mapping[str, str]) -> None:
    open_module(clerk, action.page)
    clerk.enter("Search the catalog", item.name)
    clerk.press("Search")
    clerk.click(clerk.main.one("link", item.name), f'Open "{item}".')
    if not clerk.main.maybe("button", "Add to cart"):
        raise Blocked(f"{item}: the catalog says that it cannot be ordered.")
    request = clerk.company.tables["request"]
    on_item = {name: text for name, text in texts.items() if name not in request.fields}
    enter_arguments(clerk, action.fields(clerk.company), on_item)
    clerk.press("Add to cart")
    fill_in(clerk, request, {name: text for name, text in texts.items() if name in request.fields})
    clerk.press("Place order")
