"""Domains: what a part of an office has. A world holds the office itself, and those that its task names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from compbench.world.actions import Action
from compbench.world.articles import Article
from compbench.world.query import Query
from compbench.world.roles import Role
from compbench.world.tables import ByName, Table

if TYPE_CHECKING:
    from compbench.world.filler import Filler

Domains = tuple[str, ...]
"""The names of their entry points."""

OFFICE = "office"
DEFAULT_DOMAINS: Domains = ("service_desk",)
"""Those of a task that names none."""


@dataclass(frozen=True)
class Domain:
    label: str
    """Its heading in the menu, unless a company arranges its sections in another way."""
    tables: Sequence[Table]
    _: KW_ONLY
    actions: Sequence[Action] = ()
    grants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By table, which of create, update, delete and annotate the clerk may do. Every action is allowed."""
    revokes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The same, for what another domain grants and this one's clerk may not do."""
    menu: Mapping[str, Mapping[str, Query | str]] = field(default_factory=dict)
    """Each table has a section of the menu, and this adds labelled lists to it. A key that is no table
    heads a section of its own. A text is the path of a page."""
    populate: Callable[["Filler"], None] = lambda filler: None
    """Adds the records that a company has before any task."""
    articles: Sequence[Article] = ()
    role: str = ""
    """What its clerk is called."""
    queues: Mapping[str, Query] = field(default_factory=dict)
    """The tiles of the home page, by headings in which {} is the table's plural."""
    own_lists: Mapping[str, Callable[[str], Query]] = field(default_factory=dict)
    """The lists of the home page, by such headings, from the name of the user."""
    pages: str = ""
    """A module with the `ROUTES` of pages that follow from no declaration."""


@dataclass(frozen=True)
class Schema:
    """Some domains together, as declared. A company relabels and rearranges them."""

    domains: Mapping[str, Domain]

    @cached_property
    def tables(self) -> ByName[Table]:
        kind = f"table of the domains {' and '.join(self.domains)}, and the task has no other"
        return ByName(kind, ((table.name, table) for each in self.domains.values() for table in each.tables))

    @cached_property
    def actions(self) -> Mapping[str, Action]:
        kind = f"action of the domains {' and '.join(self.domains)}"
        return ByName(kind, ((it.name, it) for each in self.domains.values() for it in each.actions))

    @cached_property
    def articles(self) -> Sequence[Article]:
        return [article for each in self.domains.values() for article in each.articles]

    @cached_property
    def clerk(self) -> Role:
        domains = self.domains.values()
        grants = {(verb, table) for each in domains for table, verbs in each.grants.items() for verb in verbs}
        grants -= {
            (verb, table) for each in domains for table, verbs in each.revokes.items() for verb in verbs
        }
        grants |= {(action.name, action.table) for action in self.actions.values()}
        return Role([each.role for each in domains if each.role][-1], frozenset(grants))
