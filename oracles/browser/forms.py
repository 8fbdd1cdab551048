"""Reading, filling in and submitting a record's form."""

from collections.abc import Mapping
from typing import NoReturn

from compbench.oracles.browser.driver import CONTROLS, Driver, value_of
from compbench.oracles.browser.navigation import open_module, open_record
from compbench.oracles.player import Stuck
from compbench.task.desk import Blocked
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
