"""Companies: each is a file in companies/ that says how its application differs from the declarations."""

import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from compbench.world.menu import Branch, Stock, sections
from compbench.world.order_forms import OPTION_LABELS, ORDER_FORMS, Option
from compbench.world.schema import Table
from compbench.world.tables import TABLES
from compbench.world.tailoring import Tailoring, refuse, repeated

Colour = Annotated[str, StringConstraints(pattern="^#[0-9a-f]{6}$")]


class Look(BaseModel, frozen=True, extra="forbid"):
    brand: Colour
    """The colour of the header."""
    accent: Colour
    """The colour of links and main buttons."""
    density: Literal["compact", "regular", "roomy"] = "regular"
    navigation: Literal["side", "top"] = "side"
    framed: bool = False
    """Whether pages open in an iframe, with the header and the menu outside it."""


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
    wording: dict[Stock, str] = {}
    tailoring: dict[str, Tailoring] = {}
    without_options: tuple[str, ...] = ()

    @cached_property
    def tables(self) -> Mapping[str, Table]:
        return {name: self.tailoring.get(name, Tailoring()).apply(table) for name, table in TABLES.items()}

    @cached_property
    def menu(self) -> Branch:
        available, placed = sections(self.tables, self.wording), list[str]()

        def branch(label: str, arrangement: Arrangement | dict[str, Arrangement]) -> Branch:
            if isinstance(arrangement, dict):
                return Branch(label, tuple(branch(*entry) for entry in arrangement.items()))
            refuse("Sections of the menu do not exist", set(arrangement) - available.keys())
            placed.extend(arrangement)
            return Branch(label, tuple(available[section] for section in arrangement))

        menu = branch("", self.applications)
        refuse("Sections of the menu are placed twice", repeated(placed))
        refuse("Sections of the menu are placed nowhere", available.keys() - set(placed))
        return menu

    @cached_property
    def trails(self) -> Mapping[str, tuple[str, ...]]:
        """The way through the menu to each page that it leads to."""
        return {module.path: trail for trail, module in self.menu.walk()}

    def options(self, order_form: str | None) -> tuple[Option, ...]:
        asked = ORDER_FORMS[order_form] if order_form else ()
        return tuple(option for option in asked if option.field.name not in self.without_options)


def read_company(key: str, text: str) -> Company:
    """The company that a file describes. A mistake in it is a ValueError that names the file."""
    try:
        company = Company(key=key, **tomllib.loads(text))
        refuse("Tables do not exist", company.tailoring.keys() - TABLES.keys())
        refuse("Options do not exist", set(company.without_options) - OPTION_LABELS.keys())
        refuse("Tables share a name", repeated(table.plural for table in company.tables.values()))
        for branch in company.menu.branches():
            refuse("Neighbours in the menu share a label", repeated(entry.label for entry in branch.entries))
    except ValueError as error:
        raise ValueError(f"{key}.toml: {error}") from None
    return company


@cache
def companies() -> Mapping[str, Company]:
    folder = files(__package__) / "companies"
    texts = {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in folder.iterdir()}
    return {key: read_company(key, texts[key]) for key in sorted(texts)}
