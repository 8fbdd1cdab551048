"""Reading, filling in and submitting a record's form."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

from compbench.oracles.browser.clerk import CONTROLS, Clerk, value_of
from compbench.oracles.browser.navigation import open_module, open_record
from compbench.oracles.memory import Stuck
from compbench.task.desk import Blocked
from compbench.world.actions import Action
from compbench.world.records import Record
from compbench.world.tables import Field, Table


def read(clerk: Clerk, record: Record, fields: Sequence[str]) -> Record:
    table, texts = clerk.company.tables[record.table], {}
    _open(clerk, record)
    for name in fields:
        if tab := table.tab_of(name):
            _open_tab(clerk, tab)
        control = clerk.main.one((*CONTROLS, "group"), table[name].label)
        texts[name] = control.text if control.role == "group" else value_of(control).replace("(none)", "")
        clerk.read(control, f'{record} has {control.name} "{texts[name]}".')
    return Record(record.table, record.name, texts)


def read_notes(clerk: Clerk, record: Record) -> list[str]:
    _open(clerk, record)
    notes = [each.one("paragraph") for each in clerk.main.all("article")]
    for note in notes:
        clerk.read(note, note.text)
    return [note.text for note in reversed(notes)]


def read_attachment(clerk: Clerk, record: Record, name: str) -> str:
    _open(clerk, record)
    clerk.click(clerk.main.one("link", name), f'Open "{name}".')
    content = clerk.main.one("region", "Content")
    clerk.read(content, content.text)
    return content.text


def create(clerk: Clerk, table: Table, texts: Mapping[str, str]) -> Record:
    open_module(clerk, f"/{table.name}/new")
    fill_in(clerk, table, texts)
    clerk.press("Submit")
    return on_screen(clerk, table)


def update(clerk: Clerk, record: Record, texts: Mapping[str, str]) -> None:
    _open(clerk, record)
    fill_in(clerk, clerk.company.tables[record.table], texts)
    clerk.press("Save")


def delete(clerk: Clerk, record: Record) -> None:
    _open(clerk, record)
    clerk.press("Delete")
    clerk.press("Yes, delete")


def annotate(clerk: Clerk, record: Record, text: str) -> None:
    _open(clerk, record)
    clerk.enter("Work note", text)
    clerk.press("Save")


def act(clerk: Clerk, action: Action, record: Record, texts: Mapping[str, str]) -> None:
    _open(clerk, record)
    if not clerk.main.maybe("button", action.button):
        raise Blocked(f"{record}: it cannot be {action.done}.")
    clerk.press(action.button)
    enter_arguments(clerk, action.fields(clerk.company), texts)
    clerk.press(action.confirmation)


def enter_arguments(clerk: Clerk, fields: Mapping[str, Field], texts: Mapping[str, str]) -> None:
    for name in texts:
        if not (clerk.screen.maybe("dialog") or clerk.main).maybe(CONTROLS, fields[name].label):
            raise Blocked(f"{fields[name].label}: there is no such option.")
    for name, text in texts.items():
        clerk.enter(fields[name].label, text)


def on_screen(clerk: Clerk, table: Table) -> Record:
    return Record(table.name, clerk.heading.removeprefix(f"{table.label} "))


def fill_in(clerk: Clerk, table: Table, texts: Mapping[str, str]) -> None:
    """Work through the form in its own order, so that each tab is opened once."""
    for name in texts:
        if name not in table.fields:
            _search_tabs_in_vain(clerk, table, clerk.company.field(table.name, name).label)
    for name in sorted(texts, key=list(table.fields).index):
        if tab := table.tab_of(name):
            _open_tab(clerk, tab)
        clerk.enter(table[name].label, texts[name])


def _open(clerk: Clerk, record: Record) -> None:
    if on_screen(clerk, clerk.company.tables[record.table]) != record:
        open_record(clerk, record.table, record.name)


def _open_tab(clerk: Clerk, label: str) -> None:
    if not (tab := clerk.main.one("tab", label)).has("selected"):
        clerk.click(tab, f'Look on the tab "{label}".')


def _search_tabs_in_vain(clerk: Clerk, table: Table, label: str) -> NoReturn:
    for tab in table.tabs:
        _open_tab(clerk, tab)
        if clerk.main.maybe(CONTROLS, label):
            raise Stuck(f"The form has {label}, which this company is not known to have.")
    raise Blocked(f"{label}: the form has no such field on any tab.")
