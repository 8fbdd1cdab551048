"""Companies: each is a file in companies/ that says how its application differs from the declarations."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

from compbench.world.menu import Branch, sections
from compbench.world.order_forms import ORDER_FORMS, Option
from compbench.world.schema import Table
from compbench.world.tables import TABLES


class Look(BaseModel, frozen=True, extra="forbid"):
    brand: str
    """The colour of the header."""
    accent: str
    """The colour of links and main buttons."""
    density: Literal["compact", "regular", "roomy"] = "regular"
    navigation: Literal["side", "top"] = "side"
    framed: bool = False
    """Whether pages open in an iframe beside the menu."""


class Tailoring(BaseModel, frozen=True, extra="forbid"):
    """How one table differs from its declaration."""

    label: str | None = None
    plural: str | None = None
    labels: dict[str, str] = {}
    without: tuple[str, ...] = ()
    main: tuple[str, ...] | None = None
    tabs: dict[str, tuple[str, ...]] | None = None
    columns: tuple[str, ...] | None = None

    def apply(self, table: Table) -> Table:
        fields = {
            name: replace(field, label=self.labels.get(name, field.label))
            for name, field in table.fields.items()
            if name not in self.without
        }
        main = self.main or [field.name for field in table.main]
        tabs = self.tabs or {tab: tuple(field.name for field in group) for tab, group in table.tabs.items()}
        return replace(
            table,
            label=self.label or table.label,
            plural=self.plural or table.plural,
            main=tuple(fields[name] for name in main if name not in self.without),
            tabs={
                tab: tuple(fields[name] for name in names if name not in self.without)
                for tab, names in tabs.items()
            },
            columns=self.columns or table.columns,
        )


Arrangement = list[str] | dict[str, list[str]]


class Company(BaseModel, frozen=True, extra="forbid"):
    key: str
    name: str
    domain: str
    look: Look
    held_out: bool = False
    """Whether it is kept out of the train split."""
    applications: dict[str, Arrangement]
    """The menu: each application's sections, directly or under one more level of headings."""
    tailoring: dict[str, Tailoring] = {}
    without_options: tuple[str, ...] = ()

    @cached_property
    def tables(self) -> Mapping[str, Table]:
        return {name: self.tailoring.get(name, Tailoring()).apply(table) for name, table in TABLES.items()}

    @cached_property
    def menu(self) -> Branch:
        available = sections(self.tables)

        def branch(label: str, arrangement: Arrangement | dict[str, Arrangement]) -> Branch:
            if isinstance(arrangement, list):
                return Branch(label, tuple(available[section] for section in arrangement))
            return Branch(label, tuple(branch(*entry) for entry in arrangement.items()))

        return branch("", self.applications)

    @cached_property
    def trails(self) -> Mapping[str, tuple[str, ...]]:
        """The way through the menu to each page that it leads to."""
        return {module.path: trail for trail, module in self.menu.walk()}

    def options(self, order_form: str | None) -> tuple[Option, ...]:
        asked = ORDER_FORMS[order_form] if order_form else ()
        return tuple(option for option in asked if option.field.name not in self.without_options)


@cache
def companies() -> Mapping[str, Company]:
    folder = files(__package__) / "companies"
    texts = {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in folder.iterdir()}
    return {key: Company(key=key, **tomllib.loads(texts[key])) for key in sorted(texts)}
