"""The service desk's sections of the menu."""

from collections.abc import Mapping

from compbench.authoring import Query, where
from compbench.domains.office import unfinished
from compbench.world.menu import by_category

from .tables.catalog import CATALOG_CATEGORIES, STATE

MENU: Mapping[str, Mapping[str, Query | str]] = {
    "Service catalog": {"Browse": "/catalog", **by_category("/catalog", CATALOG_CATEGORIES), "Cart": "/cart"},
    "incident": {
        "Active": unfinished("incident", "Resolved", "Closed"),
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
        "Active": unfinished("change", "Closed", "Cancelled"),
        "Scheduled": where("change", state="Scheduled"),
        "Emergency": where("change", type="Emergency"),
        "Standard": where("change", type="Standard"),
        "High risk": where("change", risk="High"),
        "Closed": where("change", state="Closed"),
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
    "catalog_item": {
        state: where("catalog_item", availability=state) for state in ("Available", "Discontinued")
    },
    "request": {state: where("request", state=state) for state in STATE.choices},
    "requested_item": {state: where("requested_item", state=state) for state in STATE.choices},
}
