"""How a company's table differs from its declaration, and the mistakes that its file may not make."""

import re
from collections.abc import Iterable
from dataclasses import replace

from pydantic import BaseModel

from compbench.world.tables import Table
from compbench.world.validation import refuse, repeated


def resemble(one: str, other: str) -> bool:
    """Whether two labels share a word, or its beginning, as "Purchased" and "Purchase order" do."""
    first, second = ({word[:5] for word in re.findall(r"\w{3,}", label.casefold())} for label in (one, other))
    return bool(first & second)


class Tailoring(BaseModel, frozen=True, extra="forbid"):
    label: str | None = None
    plural: str | None = None
    labels: dict[str, str] = {}
    without: tuple[str, ...] = ()
    main: tuple[str, ...] | None = None
    tabs: dict[str, tuple[str, ...]] | None = None
    columns: tuple[str, ...] | None = None

    def apply(self, table: Table) -> Table:
        """The table as the company has it. What the tailoring does not mention stays as declared."""

        def kept(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(name for name in names if name not in self.without)

        main = self.main or kept(field.name for field in table.main)
        tabs = self.tabs
        if tabs is None:
            tabs = {tab: kept(field.name for field in group) for tab, group in table.tabs.items()}
        columns = self.columns or kept(table.columns)
        self._check_names(table, [name for group in (main, *tabs.values()) for name in group], columns)
        refuse(f"Tabs of {table.name} are empty", (tab for tab, names in tabs.items() if not names))
        fields = {key: replace(it, label=self.labels.get(key, it.label)) for key, it in table.fields.items()}
        tailored = replace(
            table,
            label=self.label or table.label,
            plural=self.plural or table.plural,
            main=tuple(fields[name] for name in main),
            tabs={tab: tuple(fields[name] for name in names) for tab, names in tabs.items()},
            columns=columns,
        )
        self._check_labels(table, [field.label for field in tailored.fields.values()])
        return tailored

    def _check_names(self, table: Table, placed: list[str], columns: tuple[str, ...]) -> None:
        these, used = f"Fields of {table.name}", {*placed, *columns, *self.labels}
        refuse(f"{these} do not exist", {*used, *self.without} - table.fields.keys())
        refuse(f"{these} cannot be left out", set(self.without) - set(table.optional))
        refuse(f"{these} are left out, yet used", used & set(self.without))
        refuse(f"{these} are placed twice", repeated(placed) + repeated(columns))
        refuse(f"{these} are placed nowhere", table.fields.keys() - {*placed, *self.without})
        early = (it for at, it in enumerate(placed) if (when := table[it].when) and when[0] in placed[at:])
        refuse(f"{these} come before the field that reveals them", early)
        refuse(f"The columns of {table.name} begin with {table.title}, not", set(columns[:1]) - {table.title})

    def _check_labels(self, table: Table, shown: list[str]) -> None:
        refuse(f"Labels of {table.name} are used twice", repeated(shown))
        # A request for a field that is left out must not read as a request for one that is there.
        for absent in (table[name].label for name in self.without):
            alike = (label for label in shown if resemble(label, absent))
            refuse(f"Labels of {table.name} resemble {absent}, which is left out", alike)
