"""The modules of the application menu, in sections. Each company arranges the sections its own way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, get_args
from urllib.parse import urlencode

from compbench.world.query import Condition, Op, Query, where
from compbench.world.schema import Table
from compbench.world.tables.catalog import CATALOG_CATEGORIES
from compbench.world.tables.content import TOPICS
from compbench.world.tables.standard import REGIONS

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


def _unfinished(table: str, *finished: str) -> Query:
    return where(table, *(Condition("state", Op.IS_NOT, state) for state in finished))


_ORDER_STATES = ("Submitted", "Approved", "Delivered", "Cancelled")
_VIEWS: Mapping[str, Mapping[str, Query]] = {
    "incident": {
        "Active": _unfinished("incident", "Resolved", "Closed"),
        "Unassigned": where("incident", assigned_to=None),
        "Critical": where("incident", priority="1 - Critical"),
        "In progress": where("incident", state="In progress"),
        "On hold": where("incident", state="On hold"),
        "Resolved": where("incident", state="Resolved"),
        "Closed": where("incident", state="Closed"),
    },
    "problem": {
        "Open": where("problem", state="Open"),
        "Unassigned": where("problem", assigned_to=None),
        "Fix in progress": where("problem", state="Fix in progress"),
        "Known errors": where("problem", known_error=True),
        "Resolved": where("problem", state="Resolved"),
        "Closed": where("problem", state="Closed"),
    },
    "change": {
        "Active": _unfinished("change", "Closed", "Cancelled"),
        "Scheduled": where("change", state="Scheduled"),
        "Emergency": where("change", type="Emergency"),
        "Standard": where("change", type="Standard"),
        "High risk": where("change", risk="High"),
        "Closed": where("change", state="Closed"),
    },
    "ticket": {
        "Active": _unfinished("ticket", "Closed complete", "Closed skipped"),
        "Completed": where("ticket", state="Closed complete"),
        "Skipped": where("ticket", state="Closed skipped"),
    },
    "hardware": {
        **{state: where("hardware", state=state) for state in ("In stock", "In use", "In repair", "Retired")},
        "Leased": where("hardware", ownership="Leased"),
    },
    "asset": {
        "Furniture": where("asset", category="Furniture"),
        "Licences": where("asset", category="Licence"),
        "Vehicles": where("asset", category="Vehicle"),
        "Retired": where("asset", state="Retired"),
    },
    "model": {
        "Laptops": where("model", type="Laptop"),
        "Monitors": where("model", type="Monitor"),
        "Phones": where("model", type="Phone"),
        "End of support": where("model", status="End of support"),
    },
    "expense": {
        **{state: where("expense", state=state) for state in ("Pending", "Approved", "Paid", "Rejected")},
        "Projects": where("expense", category="Project"),
    },
    "user": {
        "Active": where("user", active=True),
        "Inactive": where("user", active=False),
        "Contractors": where("user", employment_type="Contractor"),
        "Support agents": where("user", Condition("group", Op.FILLED)),
    },
    "group": {"Round the clock": where("group", hours="Round the clock")},
    "department": {},
    "location": {region: where("location", region=region) for region in REGIONS},
    "catalog_item": {
        state: where("catalog_item", availability=state) for state in ("Available", "Discontinued")
    },
    "request": {state: where("request", state=state) for state in _ORDER_STATES},
    "requested_item": {state: where("requested_item", state=state) for state in _ORDER_STATES},
    "article": {state: where("article", state=state) for state in ("Published", "Retired")},
    "report": {f"{kind} charts": where("report", type=kind) for kind in ("Bar", "Column", "Line", "Pie")},
    "dashboard": {},
}
_CREATABLE = ("incident", "problem", "change", "hardware", "asset", "expense", "user")


def _by_category(path: str, categories: tuple[str, ...]) -> Iterator[Module]:
    return (Module(category, f"{path}?{urlencode({'category': category})}") for category in categories)


def sections(tables: Mapping[str, Table], wording: Mapping[Stock, str]) -> dict[str, Branch]:
    words = {word: wording.get(word, word) for word in get_args(Stock)}
    found = {
        "catalog": Branch(
            "Service catalog",
            (
                Module(words["Browse"], "/catalog"),
                *_by_category("/catalog", CATALOG_CATEGORIES),
                Module("Cart", "/cart"),
            ),
        ),
        "knowledge": Branch(
            "Knowledge base", (Module(words["Search"], "/knowledge"), *_by_category("/knowledge", TOPICS))
        ),
    }
    for name, views in _VIEWS.items():
        modules = [Module(words["Create new"], f"/{name}/new")] if name in _CREATABLE else []
        modules.append(Module(words["All"], f"/{name}"))
        modules += [Module(label, f"/{name}?{query}") for label, query in views.items()]
        found[name] = Branch(tables[name].plural, tuple(modules))
    return found
