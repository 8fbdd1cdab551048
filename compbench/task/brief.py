"""How a brief is put into words, and how a solver is kept from using what it has not read.

A brief is a task's own frozen dataclass. Goals, tickets and protocols are `str.format` templates over its
fields.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from string import Formatter
from textwrap import dedent
from typing import Any

from compbench.world.company import Company
from compbench.world.tables import ByName


class Untold(Exception):
    """A procedure used a part of the brief that the solver has not been shown."""


@dataclass(frozen=True)
class Passage:
    text: str
    tells: frozenset[str]
    """The fields of the brief that it mentions, by their dotted names."""


def word(template: str, facts: Mapping[str, object], company: Company) -> Passage:
    """Fill in a template. Besides the facts it may use the company's own words for things:

    {company}, {label[user.title]}, {singular[user]}, {plural[user]} and {menu[/user/new]}.
    """
    text, tells = _read(template)
    return Passage(text.format_map({**_vocabulary(company), **facts}), tells)


@cache
def _read(template: str) -> tuple[str, frozenset[str]]:
    text = dedent(template).strip()
    return text, frozenset(name.partition("[")[0] for _, name, _, _ in Formatter().parse(text) if name)


@cache
def _vocabulary(company: Company) -> Mapping[str, object]:
    tables, kind = company.tables.values(), company.declared.tables.kind
    labels = ((f"{table.name}.{name}", table[name].label) for table in tables for name in table.fields)
    paths = ((path, " > ".join(trail)) for path, trail in company.trails.items())
    return {
        "company": company.name,
        "label": ByName(f"field of a {kind}", labels),
        "singular": ByName(kind, ((table.name, table.label.lower()) for table in tables)),
        "plural": ByName(kind, ((table.name, table.plural) for table in tables)),
        "menu": ByName(f"path to a {kind}", paths),
    }


def guard(brief: object, briefing: Sequence[Passage], has_seen: Callable[[str], bool]) -> Any:
    """The brief, for a solver who has seen every line of the briefing, with only the fields that it tells."""
    for passage in briefing:
        for line in passage.text.splitlines():
            if not has_seen(line):
                raise Untold(f"No page or message has shown {line!r}.")
    return _Guarded(brief, frozenset().union(*(passage.tells for passage in briefing)))


@dataclass(frozen=True)
class _Guarded:
    _brief: object
    _told: frozenset[str]
    _prefix: str = ""

    def __getattr__(self, attribute: str) -> Any:
        name, value = self._prefix + attribute, getattr(self._brief, attribute)
        if name in self._told:
            return value
        if any(told.startswith(f"{name}.") for told in self._told):
            return _Guarded(value, self._told, f"{name}.")
        raise Untold(f"No goal, ticket or protocol mentions {name}.")
