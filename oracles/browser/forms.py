"""Reading, filling in and submitting a record's form, and doing a domain's action on the record."""

from collections.abc import Mapping
from typing import NoReturn

from compbench.oracles.browser.driver import CONTROLS, Driver, value_of
from compbench.oracles.browser.navigation import open_module, open_record
from compbench.oracles.player import Stuck
from compbench.task.desk import Blocked
from compbench.world.actions import Action
from compbench.world.records import Record
from compbench.world.tables import Table


def open_form(driver: Driver, record: Record) -> None:
    if on_screen(driver, driver.company.tables[record.table]) != record:
        open_record(driver, record.table, record.name)


def read(driver: Driver, record: Record, field: str) -> str:
    """A field of the record on screen."""
    table = driver.company.tables[record.table]
    _open_tab(driver, table.tab_of(field))
    control = driver.main.one((*CONTROLS, "group"), table[field].label)
    text = control.text if control.role == "group" else value_of(control).replace("(none)", "")
    driver.read(control, f'{record} has {control.name} "{text}".')
    return text


def create(driver: Driver, table: Table, texts: Mapping[str, str]) -> Record:
    open_module(driver, f"/{table.name}/new")
    fill_in(driver, table, texts)
    driver.press("Submit")
    return on_screen(driver, table)


def on_screen(driver: Driver, table: Table) -> Record:
    return Record(table.name, driver.heading.removeprefix(f"{table.label} "))


def fill_in(driver: Driver, table: Table, texts: Mapping[str, str]) -> None:
    """Work through the form in its own order, so that each tab is opened once."""
    for name in texts:
        if name not in table.fields:
            _search_tabs_in_vain(driver, table, driver.company.field(table.name, name).label)
    for name in sorted(texts, key=list(table.fields).index):
        _open_tab(driver, table.tab_of(name))
        driver.enter(table[name].label, texts[name])


def _open_tab(driver: Driver, label: str | None) -> None:
    if label and not (tab := driver.main.one("tab", label)).has("selected"):
        driver.click(tab, f'Look on the tab "{label}".')


def _search_tabs_in_vain(driver: Driver, table: Table, label: str) -> NoReturn:
    for tab in table.tabs:
        _open_tab(driver, tab)
        if driver.main.maybe(CONTROLS, label):
            raise Stuck(f"The form has {label}, which this company is not known to have.")
    raise Blocked(f"{label}: the form has no such field on any tab.")


def act(driver: Driver, action: Action, record: Record, texts: Mapping[str, str]) -> None:
    """In the action's dialog, or on pages of its own that the oracle has been taught."""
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
    enter_arguments(driver, action, texts)
    return driver.press(action.confirmation)


def _order(driver: Driver, action: Action, item: Record, texts: Mapping[str, str]) -> None:
    open_module(driver, action.page)
    driver.enter("Search the catalog", item.name)
    driver.press("Search")
    driver.click(driver.main.one("link", item.name), f'Open "{item}".')
    if not driver.main.maybe("button", "Add to cart"):
        raise Blocked(f"{item}: the catalog says that it cannot be ordered.")
    request = driver.company.tables["request"]
    enter_arguments(driver, action, {name: texts[name] for name in texts if name not in request.fields})
    driver.press("Add to cart")
    fill_in(driver, request, {name: texts[name] for name in texts if name in request.fields})
    driver.press("Place order")


def enter_arguments(driver: Driver, action: Action, texts: Mapping[str, str]) -> None:
    """One that depends on another's value is entered last, as it is hidden until then."""
    fields = action.fields(driver.company)
    for field in (fields[name] for name in texts):
        if not (field.when or driver.foreground.maybe(CONTROLS, field.label)):
            raise Blocked(f"{field.label}: there is no such option.")
    for name in sorted(texts, key=lambda name: bool(fields[name].when)):
        driver.enter(fields[name].label, texts[name])
