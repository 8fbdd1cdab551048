"""Ordering from the service catalog."""

from collections.abc import Mapping

from compbench.task.desk import Blocked
from compbench.world.actions import Action
from compbench.world.records import Record

from .driver import Driver
from .forms import enter_arguments, fill_in
from .navigation import open_module


def order(driver: Driver, action: Action, item: Record, texts: Mapping[str, str]) -> None:
    open_module(driver, action.page)
    driver.enter("Search the catalog", item.name)
    driver.press("Search")
    driver.click(driver.main.one("link", item.name), f'Open "{item}".')
    if not driver.main.maybe("button", "Add to cart"):
        raise Blocked(f"{item}: the catalog says that it cannot be ordered.")
    request = driver.company.tables["request"]
    on_item = {name: text for name, text in texts.items() if name not in request.fields}
    enter_arguments(driver, action.fields(driver.company), on_item)
    driver.press("Add to cart")
    fill_in(driver, request, {name: text for name, text in texts.items() if name in request.fields})
    driver.press("Place order")
