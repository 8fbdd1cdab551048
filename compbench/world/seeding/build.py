"""Drafting every table in turn, and loading the drafts into a world."""

from datetime import date
from functools import partial

from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.records import World
from compbench.world.schema import Value
from compbench.world.tables import TABLES
from compbench.world.values import spell

from . import catalog, holdings, journals, organisation, reports, service
from .drafts import Draft
from .expenses import expenses
from .staff import hire

_WORLDS: dict[str, World] = {}


def company_world(company: Company) -> World:
    """The company's starting records, but for articles. It is shared: write only to a copy."""
    if company.key not in _WORLDS:
        _WORLDS[company.key] = _build(company)
    return _WORLDS[company.key]


def _build(company: Company) -> World:
    world = World.empty(company)
    tables = _draft(world)
    for table, drafts in tables.items():
        numbered = "number" in TABLES[table].fields
        first = Dice(company.key, table, "first id").randint(10_000, 60_000) if numbered else 1
        for id, draft in enumerate(drafts, first):
            draft["id"] = id
    for table, drafts in tables.items():
        # Fields that the company leaves out get values too, from which tasks draw impossible requests.
        world.load(table, [{name: _stored(value) for name, value in draft.items()} for draft in drafts])
    for table in world.tables:
        world.directory(table)  # made here, every copy shares them
    return world


def _draft(world: World) -> dict[str, list[Draft]]:
    """Each table has its own dice, so that a change to one does not redraw the others."""
    company = world.company
    dice = partial(Dice, company.key)
    locations = organisation.locations(dice("location"))
    departments = organisation.departments(dice("department"), locations)
    groups = organisation.groups(dice("group"), company.domain)
    staff = hire(dice("user"), company.domain, locations, departments, groups)
    models = holdings.models(dice("model"))
    hardware = holdings.hardware(dice("hardware"), staff, models)
    assets = holdings.assets(dice("asset"), staff)
    problems = service.problems(dice("problem"), staff)
    changes = service.changes(dice("change"), staff, problems)
    items = catalog.catalog_items(dice("catalog_item"), staff, models)
    requests = catalog.requests(dice("request"), staff)
    dashboards = reports.dashboards(dice("dashboard"), staff)
    tables = {
        "location": locations,
        "department": departments,
        "group": groups,
        "user": staff.users,
        "model": models,
        "hardware": hardware,
        "asset": assets,
        "expense": expenses(dice("expense"), staff, changes, assets),
        "problem": problems,
        "change": changes,
        "incident": service.incidents(dice("incident"), staff, problems, changes, hardware),
        "ticket": service.tickets(dice("ticket"), staff),
        "catalog_item": items,
        "request": requests,
        "requested_item": list(catalog.requested_items(dice("requested_item"), world, requests, items)),
        "dashboard": dashboards,
        "report": reports.reports(dice("report"), company, staff, dashboards),
    }
    return tables | {
        "note": journals.notes(dice("note"), staff, tables),
        "attachment": list(journals.attachments(dice("attachment"), tables)),
    }


def _stored(value: Draft | date | Value) -> Value:
    if isinstance(value, dict):
        return int(value["id"])
    return spell(value) if isinstance(value, date) else value
