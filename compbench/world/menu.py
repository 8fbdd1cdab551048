"""The modules of the application menu, in sections. Each company arranges the sections its own way."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode

from compbench.world.core_tables import ATTACHED
from compbench.world.domains import Schema
from compbench.world.tables import Table
from compbench.world.validation import refuse, repeated

Arrangement = list[str] | dict[str, list[str]]
"""An application's sections, directly or under one more level of headings."""
Sections = dict[str, dict[str, "Branch"]]
"""By the label of their domain, and then by their table or heading."""
Stock = Literal["All", "Browse", "Create new", "Search"]
"""The module labels for which a company may have words of its own."""


@dataclass(frozen=True)
class Module:
    label: str
    path: str


@dataclass(frozen=True)
class Branch:
    label: str
    entries: tuple["Branch | Module", ...]

    def walk(self) -> Iterator[tuple[tuple[str, ...], Module]]:
        """Each module below this branch, with the labels that lead to it."""
        for entry in self.entries:
            below = entry.walk() if isinstance(entry, Branch) else [((entry.label,), entry)]
            for trail, module in below:
                yield (self.label, *trail) if self.label else trail, module

    def branches(self) -> Iterator["Branch"]:
        """This branch and all those below it."""
        yield self
        for entry in self.entries:
            if isinstance(entry, Branch):
                yield from entry.branches()


def sections(schema: Schema, tables: Mapping[str, Table], wording: Mapping[Stock, str]) -> Sections:
    words, found = {str(word): ours for word, ours in wording.items()}, Sections()
    for domain in schema.domains.values():
        listed = [table.name for table in domain.tables if table.name not in ATTACHED]
        for key in dict.fromkeys([*listed, *domain.menu]):
            new = {"Create new": f"/{key}/new"} if schema.clerk.may("create", key) else {}
            entries = {**(new | {"All": f"/{key}"} if key in listed else {}), **domain.menu.get(key, {})}
            paths = {name: to if isinstance(to, str) else f"/{to.table}?{to}" for name, to in entries.items()}
            modules = tuple(Module(words.get(label, label), path) for label, path in paths.items())
            section = Branch(tables[key].plural if key in listed else key, modules)
            found.setdefault(domain.label, {})[key] = section
    return found


def arrange(sections: Sections, applications: Mapping[str, Arrangement], outsiders: Container[str]) -> Branch:
    """The menu. A domain that the company's file does not speak of comes last, under its own label."""
    available = {key: it for its in sections.values() for key, it in its.items()}
    placed = [key for key in keys_in(applications) if key not in outsiders]
    unplaced = {label: list(its) for label, its in sections.items() if not its.keys() & placed}
    refuse("Sections of the menu are placed twice", repeated(placed))
    refuse("Sections of the menu are placed nowhere", available.keys() - {*placed, *keys_in(unplaced)})

    def branches(arrangement: Mapping[str, Arrangement], keys: Container[str]) -> Iterator[Branch]:
        for label, its in arrangement.items():
            held = branches(its, keys) if isinstance(its, dict) else (available[k] for k in its if k in keys)
            if entries := tuple(held):
                yield Branch(label, entries)

    ours = tuple(branches(applications, available.keys() & placed))
    taken = {branch.label.casefold() for branch in ours}
    theirs = {f"{name} records" if name.casefold() in taken else name: it for name, it in unplaced.items()}
    return Branch("", (*ours, *branches(theirs, available)))


def keys_in(arrangement: Mapping[str, Arrangement]) -> list[str]:
    return [key for its in arrangement.values() for key in (keys_in(its) if isinstance(its, dict) else its)]


def by_category(path: str, categories: Sequence[str]) -> dict[str, str]:
    return {category: f"{path}?{urlencode({'category': category})}" for category in categories}
