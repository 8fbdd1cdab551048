"""Doing a domain's action: in its dialog, or on pages of its own that the oracle has been taught."""

from collections.abc import Mapping

from compbench.oracles.browser.driver import CONTROLS, Driver
from compbench.oracles.browser.forms import fill_in, open_form
from compbench.oracles.browser.navigation import open_module
from compbench.oracles.player import Stuck
from compbench.task.desk import Blocked
from compbench.world.actions import Action
from compbench.world.records import Record


def do(driver: Driver, action: Action, record: Record, texts: Mapping[str, str]) -> None:
    if (action.name, action.page) == ("order", "/catalog"):
        return _order(driver, action, record, texts)
    if action.page:
        raise Stuck(
            f"The action {action.name} has pages of its own at {action.page}, and the browser oracle does "
            "not know them. Leave out `page`, so that the action gets a dialog, or play the task by tools."
        )
    open_form(driver, record)
    if not driver.main.maybe("button", action.button):
        raise Blocked(f"{record}: it cannot be {action.done}.")
    driver.press(action.button)
    _enter_arguments(driver, action, texts)
    return driver.press(action.confirmation)


def _order(driver: Driver, action: Action, item: Record, texts: Mapping[str, str]) -> None:
    open_module(driver, action.page)
    driver.enter("Search the catalog", item.name)
    driver.press("Search")
    driver.click(driver.main.one("link", item.name), f'Open "{item}".')
    if not driver.main.maybe("button", "Add to cart"):
        raise Blocked(f"{item}: the catalog says that it cannot be ordered.")
    request = driver.company.tables["request"]
    _enter_arguments(driver, action, {name: texts[name] for name in texts if name not in request.fields})
    driver.press("Add to cart")
    fill_in(driver, request, {name: texts[name] for name in texts if name in request.fields})
    driver.press("Place order")


def _enter_arguments(driver: Driver, action: Action, texts: Mapping[str, str]) -> None:
    """One that depends on another's value is entered last, as it is hidden until then."""
    fields = action.fields(driver.company)
    for field in (fields[name] for name in texts):
        if not (field.when or driver.foreground.maybe(CONTROLS, field.label)):
            raise Blocked(f"{field.label}: there is no such option.")
    for name in sorted(texts, key=lambda name: bool(fields[name].when)):
        driver.enter(fields[name].label, texts[name])
