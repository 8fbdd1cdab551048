"""Companies. A file in domains/companies/ says how each one's application differs from the declarations."""

import tomllib
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, StringConstraints

from compbench.world.domains import DEFAULT_DOMAINS, OFFICE, Domains, Schema
from compbench.world.installed import built_in_domains, part, schema_of
from compbench.world.menu import Arrangement, Branch, Stock, arrange, keys_in, sections
from compbench.world.once import once
from compbench.world.tables import ByName, Field, Table
from compbench.world.tailoring import Tailoring
from compbench.world.validation import blaming, refuse, repeated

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


class Company(BaseModel, frozen=True, extra="forbid"):
    key: str
    domains: Domains
    """Those of one world. What the file says of other domains has no effect."""
    name: str
    mail_domain: str
    look: Look
    in_rotation: bool = False
    """Whether tasks are staged in it that do not name it."""
    held_out: bool = False
    """Whether it is kept out of the train split."""
    applications: dict[str, Arrangement]
    """The menu."""
    wording: dict[Stock, str] = {}
    tailoring: dict[str, Tailoring] = {}
    settings: dict[str, Any] = {}
    """For a domain's own use."""

    def __hash__(self) -> int:
        return hash((self.key, self.domains))

    @property
    def declared(self) -> Schema:
        return schema_of(self.domains)

    @cached_property
    def tables(self) -> Mapping[str, Table]:
        declared = self.declared.tables
        tailoring = {name: it for name, it in self.tailoring.items() if name not in self._outsiders}
        ours = ((name, tailoring.get(name, Tailoring()).apply(it)) for name, it in declared.items())
        return ByName(declared.kind, ours)

    @cached_property
    def menu(self) -> Branch:
        return arrange(sections(self.declared, self.tables, self.wording), self.applications, self._outsiders)

    @property
    def _outsiders(self) -> set[str]:
        """The tables and sections of outside domains. The company's file means others by such names."""
        theirs = [it for name, it in self.declared.domains.items() if name not in built_in_domains()]
        return {key for it in theirs for key in (*it.menu, *(table.name for table in it.tables))}

    @cached_property
    def trails(self) -> Mapping[str, tuple[str, ...]]:
        """The way through the menu to each page that it leads to."""
        return {module.path: trail for trail, module in self.menu.walk()}

    def field(self, table: str, name: str) -> Field:
        """As this company has it, or as declared if the company leaves it out."""
        return self.tables[table].fields.get(name) or self.declared.tables[table][name]


def read_company(key: str, text: str, domains: Domains = DEFAULT_DOMAINS) -> Company:
    """The company that a file describes. A mistake in it is an error that names the file."""
    known, _ = schema_of(built_in_domains()), schema_of(domains)
    with blaming(f"{key}.toml, with {' and '.join(domains) or OFFICE}"):
        company = Company(key=key, domains=domains, **tomllib.loads(text))
        keys = {*known.tables, *(key for domain in known.domains.values() for key in domain.menu)}
        refuse("Tables do not exist", company.tailoring.keys() - known.tables.keys())
        refuse("Sections of the menu do not exist", set(keys_in(company.applications)) - keys)
        refuse("Tables share a name", repeated(table.plural for table in company.tables.values()))
        for branch in company.menu.branches():
            refuse("Neighbours in the menu share a label", repeated(entry.label for entry in branch.entries))
    return company


def companies(domains: Domains = DEFAULT_DOMAINS) -> Mapping[str, Company]:
    return _companies(domains)


@once
def _companies(domains: Domains) -> Mapping[str, Company]:
    files = sorted(part("companies").glob("*.toml"))
    return ByName("company", ((f.stem, read_company(f.stem, f.read_text("utf-8"), domains)) for f in files))
