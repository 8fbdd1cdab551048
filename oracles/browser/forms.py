"""Reading, filling in and submitting a record's form."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

from compbench.oracles.browser.driver import CONTROLS, Driver, value_of
from compbench.oracles.browser.navigation import open_module, open_record
from compbench.oracles.memory import Stuck
from compbench.task.desk import Blocked
from compbench.world.actions import Action
from compbench.world.records import Record
from compbench.world.tables import Field, Table


def read(driver: Driver, record: Record, fields: Sequence[str]) -> Record:
    table, texts = driver.company.tables[record.table], {}
    _open(driver, record)
    for name in fields:
        if tab := table.tab_of(name):
            _open_tab(driver, tab)
        control = driver.main.one((*CONTROLS, "group"), table[name].label)
        texts[name] = control.text if control.role == "group" else value_of(control).replace("(none)", "")
        driver.read(control, f'{record} has {control.name} "{texts[name]}".')
    return Record(record.table, record.name, texts)


def read_notes(driver: Driver, record: Record) -> list[str]:
    _open(driver, record)
    notes = [each.one("paragraph") for each in driver.main.all("article")]
    for note in notes:
        driver.read(note, note.text)
    return [note.text for note in reversed(notes)]


def read_attachment(driver: Driver, record: Record, name: str) -> str:
    _open(driver, record)
    driver.click(driver.main.one("link", name), f'Open "{name}".')
    content = driver.main.one("region", "Content")
    driver.read(content, content.text)
    return content.text


def create(driver: Driver, table: Table, texts: Mapping[str, str]) -> Record:
    open_module(driver, f"/{table.name}/new")
    fill_in(driver, table, texts)
    driver.press("Submit")
    return on_screen(driver, table)


def update(driver: Driver, record: Record, texts: Mapping[str, str]) -> None:
    _open(driver, record)
    fill_in(driver, driver.company.tables[record.table], texts)
    driver.press("Save")


def delete(driver: Driver, record: Record) -> None:
    _open(driver, record)
    driver.press("Delete")
    driver.press("Yes, delete")


def annotate(driver: Driver, record: Record, text: str) -> None:
    _open(driver, record)
    driver.enter("Work note", text)
    driver.press("Save")


def act(driver: Driver, action: Action, record: Record, texts: Mapping[str, str]) -> None:
    _open(driver, record)
    if not driver.main.maybe("button", action.button):
        raise Blocked(f"{record}: it cannot be {action.done}.")
    driver.press(action.button)
    enter_arguments(driver, action.fields(driver.company), texts)
    driver.press(action.confirmation)


def enter_arguments(driver: Driver, fields: Mapping[str, Field], texts: Mapping[str, str]) -> None:
    for name in texts:
        if not (driver.screen.maybe("dialog") or driver.main).maybe(CONTROLS, fields[name].label):
            raise Blocked(f"{fields[name].label}: there is no such option.")
    for name, text in texts.items():
        driver.enter(fields[name].label, text)


def on_screen(driver: Driver, table: Table) -> Record:
    return Record(table.name, driver.heading.removeprefix(f"{table.label} "))


def fill_in(driver: Driver, table: Table, texts: Mapping[str, str]) -> None:
    """Work through the form in its own order, so that each tab is opened once."""
    for name in texts:
        if name not in table.fields:
            _search_tabs_in_vain(driver, table, driver.company.field(table.name, name).label)
    for name in sorted(texts, key=list(table.fields).index):
        if tab := table.tab_of(name):
            _open_tab(driver, tab)
        driver.enter(table[name].label, texts[name])


def _open(driver: Driver, record: Record) -> None:
    if on_screen(driver, driver.company.tables[record.table]) != record:
        open_record(driver, record.table, record.name)


def _open_tab(driver: Driver, label: str) -> None:
    if not (tab := driver.main.one("tab", label)).has("selected"):
        driver.click(tab, f'Look on the tab "{label}".')


def _search_tabs_in_vain(driver: Driver, table: Table, label: str) -> NoReturn:
    for tab in table.tabs:
        _open_tab(driver, tab)
        if driver.main.maybe(CONTROLS, label):
            raise Stuck(f"The form has {label}, which this company is not known to have.")
    raise Blocked(f"{label}: the form has no such field on any tab.")
