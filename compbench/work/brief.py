"""How a brief is put into words, and how a solver is kept from using what it has not read.

A brief is a task's own frozen dataclass. Goals, tickets and protocols are `str.format` templates over its
fields. The line of text that mentions a field is that field's carrier.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from string import Formatter
from textwrap import dedent
from typing import Any

from compbench.world.company import Company, companies

Carriers = Mapping[str, str]
"""For each field of a brief, by its dotted name, the text that tells it."""


class Untold(Exception):
    """A procedure used a part of the brief that the solver has not been shown."""


@dataclass(frozen=True)
class Passage:
    text: str
    carriers: Carriers


def word(template: str, facts: Mapping[str, object], company: Company) -> Passage:
    """Fill in a template. Besides the facts it may use the company's own words for things:

    {company}, {label[user.title]}, {singular[user]}, {plural[user]} and {menu[/user/new]}.
    """
    names = {**_vocabulary(company.key), **facts}
    lines, carriers = [], dict[str, str]()
    for line, mentioned in _lines(template):
        lines.append(line.format_map(names))
        for name in mentioned:
            carriers.setdefault(name, lines[-1])
    return Passage("\n".join(lines), carriers)


@cache
def _lines(template: str) -> list[tuple[str, list[str]]]:
    lines = dedent(template).strip().splitlines()
    return [(line, [name for _, name, _, _ in Formatter().parse(line) if name]) for line in lines]


@cache
def _vocabulary(key: str) -> Mapping[str, object]:
    company = companies()[key]
    tables = company.tables.values()
    return {
        "company": company.name,
        "label": {f"{table.name}.{name}": table[name].label for table in tables for name in table.fields},
        "singular": {table.name: table.label.lower() for table in tables},
        "plural": {table.name: table.plural for table in tables},
        "menu": {path: " > ".join(trail) for path, trail in company.trails.items()},
    }


@dataclass(frozen=True)
class Guarded:
    """Stands in for a brief, and gives up each field only once its carrier has been seen."""

    _brief: object
    _carriers: Carriers
    _has_seen: Callable[[str], bool]
    _prefix: str = ""

    def __getattr__(self, attribute: str) -> Any:
        name, value = self._prefix + attribute, getattr(self._brief, attribute)
        if name in self._carriers:
            if not self._has_seen(self._carriers[name]):
                raise Untold(f"No page or message has shown {name}: {self._carriers[name]!r}")
            return value
        if any(carried.startswith(f"{name}.") for carried in self._carriers):
            return Guarded(value, self._carriers, self._has_seen, f"{name}.")
        raise Untold(f"No goal, ticket or protocol mentions {name}.")
