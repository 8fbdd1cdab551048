"""Filling in and submitting a record's form."""

from collections.abc import Mapping

from compbench.work.desk import Record
from compbench.world.schema import Table

from .clerk import Clerk
from .navigation import open_module, open_record


def create(clerk: Clerk, table: Table, texts: Mapping[str, str]) -> Record:
    open_module(clerk, f"/{table.name}/new")
    fill_in(clerk, table, texts)
    clerk.press("Submit")
    return on_screen(clerk, table)


def update(clerk: Clerk, record: Record, texts: Mapping[str, str]) -> None:
    open_record(clerk, record.table, record.name)
    fill_in(clerk, clerk.company.tables[record.table], texts)
    clerk.press("Save")


def on_screen(clerk: Clerk, table: Table) -> Record:
    return Record(table.name, clerk.heading.removeprefix(f"{table.label} "))


def fill_in(clerk: Clerk, table: Table, texts: Mapping[str, str]) -> None:
    """Work through the form in its own order, so that each tab is opened once."""
    for name in sorted(texts, key=list(table.fields).index):
        if (label := table.tab_of(name)) and not (tab := clerk.main.one("tab", label)).has("selected"):
            clerk.click(tab)
        clerk.enter(table[name].label, texts[name])
