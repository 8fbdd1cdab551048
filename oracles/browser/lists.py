"""Filtering, sorting and reading a list."""

from collections.abc import Iterator, Sequence

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.driver import Driver
from compbench.oracles.browser.navigation import open_module, pages
from compbench.task.desk import Blocked
from compbench.world.query import OPERATORS, Query
from compbench.world.records import Record
from compbench.world.tables import Table


def show(driver: Driver, query: Query) -> None:
    table = driver.company.tables[query.table]
    open_module(driver, f"/{table.name}")
    if not query.groups and not query.order:
        return
    driver.press("Filter and sort")
    offered = [option.name for option in driver.main.one("combobox", "Condition 1 field").all("option")]
    for name in [*(c.field for group in query.groups for c in group), *(sort.field for sort in query.order)]:
        if (label := driver.company.field(table.name, name).label) not in offered:
            raise Blocked(f"{label}: the list has no such field.")
    conditions = [placed for group in query.groups for placed in enumerate(group)]
    for number, (place_in_group, condition) in enumerate(conditions, 1):
        field = table[condition.field]
        if number > 1:
            driver.press(f"Add {'AND' if place_in_group else 'OR'} condition")
        driver.enter(f"Condition {number} field", field.label)
        driver.enter(f"Condition {number} operator", OPERATORS[field.kind][condition.op])
        if condition.needs_value:
            driver.enter(f"Condition {number} value", condition.value)
    for number, sort in enumerate(query.order, 1):
        driver.press("Add sort")
        driver.enter(f"Sort {number} field", table[sort.field].label)
        driver.enter(f"Sort {number} direction", "Descending" if sort.descending else "Ascending")
    driver.press("Run")


def read(driver: Driver, table: Table, fields: Sequence[str]) -> Iterator[Record]:
    """Every row of the list on screen, with columns added for the fields that it does not show."""
    shown = [header.name for header in driver.main.one("table").all("columnheader")]
    if hidden := [table[name].label for name in fields if table[name].label not in shown]:
        driver.press("Columns")
        for label in hidden:
            driver.enter(label, "Yes")
        driver.press("Apply")
    for page in pages(driver):
        header, *rows = page.one("table").all("row")
        for row in rows:
            cells = dict(zip(_cells(header), _cells(row), strict=True))
            name, texts = cells[table[table.title].label], {each: cells[table[each].label] for each in fields}
            details = ", ".join(f'{table[each].label} "{text}"' for each, text in texts.items())
            driver.read(row, f"Found {name}{details and ': '}{details}.")
            yield Record(table.name, name, texts)


def _cells(row: Node) -> list[str]:
    return [cell.name for cell in row.all("columnheader", "cell")]
