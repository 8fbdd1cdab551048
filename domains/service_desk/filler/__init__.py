"""The service desk's records: some years of devices and assets, and fourteen months of daily work."""

from compbench.authoring import Filler
from compbench.domains.office.filler.staff import Staff

from . import catalog, holdings, notes, reports, service
from .expenses import expenses


def populate(filler: Filler) -> None:
    company, dice, add = filler.company, filler.dice, filler.add
    staff = Staff(filler["user"], filler["group"], filler["location"])
    models = add("model", holdings.models(dice("model")))
    hardware = add("hardware", holdings.hardware(dice("hardware"), staff, models))
    assets = add("asset", holdings.assets(dice("asset"), staff))
    problems = add("problem", service.problems(dice("problem"), staff))
    changes = add("change", service.changes(dice("change"), staff, problems))
    add("incident", service.incidents(dice("incident"), staff, problems, changes, hardware))
    add("expense", expenses(dice("expense"), staff, changes, assets))
    items = add("catalog_item", catalog.catalog_items(dice("catalog_item"), staff, models))
    requests = add("request", catalog.requests(dice("request"), staff))
    add("requested_item", catalog.requested_items(dice("requested_item"), company, requests, items))
    dashboards = add("dashboard", reports.dashboards(dice("dashboard"), staff))
    add("report", reports.reports(dice("report"), company, staff, dashboards))
    add("note", notes.notes(dice("note"), staff, filler))
    add("attachment", notes.attachments(dice("attachment"), filler))
