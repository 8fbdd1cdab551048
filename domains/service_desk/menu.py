"""The service desk's sections of the menu."""

from collections.abc import Mapping

from compbench.authoring import Query, where
from compbench.world.menu import by_category

from .tables.catalog import CATALOG_CATEGORIES, STATE


def _lists(table: str, field: str, *values: str) -> dict[str, Query]:
    """A list for each value, which is also its label."""
    return {value: where(table, **{field: value}) for value in values}


MENU: Mapping[str, Mapping[str, Query | str]] = {
    "Service catalog": {"Browse": "/catalog", **by_category("/catalog", CATALOG_CATEGORIES), "Cart": "/cart"},
    "incident": {
        "Active": where("incident").without("state", "Resolved", "Closed"),
        "Unassigned": where("incident", assigned_to=None),
        "Critical": where("incident", priority="1 - Critical"),
        **_lists("incident", "state", "In progress", "On hold", "Resolved", "Closed"),
    },
    "problem": {
        "Open": where("problem", state="Open"),
        "Unassigned": where("problem", assigned_to=None),
        "Fix in progress": where("problem", state="Fix in progress"),
        "Known errors": where("problem", known_error=True),
        **_lists("problem", "state", "Resolved", "Closed"),
    },
    "change": {
        "Active": where("change").without("state", "Closed", "Cancelled"),
        "Scheduled": where("change", state="Scheduled"),
        **_lists("change", "type", "Emergency", "Standard"),
        "High risk": where("change", risk="High"),
        "Closed": where("change", state="Closed"),
    },
    "hardware": {
        **_lists("hardware", "state", "In stock", "In use", "In repair", "Retired"),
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
        **_lists("expense", "state", "Pending", "Approved", "Paid", "Rejected"),
        "Projects": where("expense", category="Project"),
    },
    "catalog_item": _lists("catalog_item", "availability", "Available", "Discontinued"),
    "request": _lists("request", "state", *STATE.choices),
    "requested_item": _lists("requested_item", "state", *STATE.choices),
}
