"""Every route. None of them grades, resets or reveals anything that a clerk could not see."""

from functools import cache
from importlib import import_module

from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.routing import Router

from compbench.app.visit import get, post
from compbench.world.core_tables import MAIL
from compbench.world.domains import Domains
from compbench.world.installed import schema_of

from . import actions, bulk, documents, forms, knowledge, lists, mailbox, reports, shell


class _Id(IntegerConvertor):
    regex = "[0-9]{1,9}"  # anything longer is no record's, and would overflow SQLite's integers


register_url_convertor("id", _Id())

_ROUTES = [
    get("/", shell.home),
    get("/search", shell.search),
    get("/suggest/{table}", shell.suggest),
    post("/shown", shell.shown),
    get("/impersonate", shell.choose_user),
    post("/impersonate", shell.impersonate),
    post("/impersonate/end", shell.end_impersonation),
    get("/knowledge", knowledge.search),
    get("/article/{id:id}", knowledge.article),
    get("/report/{id:id}", reports.report),
    get("/dashboard/{id:id}", reports.dashboard),
    post("/note/{id:id}/delete", forms.delete_note),
    get("/{table}", lists.show),
    post("/{table}/columns", lists.choose_columns),
    post("/{table}/update", bulk.update_selected),
    post("/{table}/delete", bulk.delete_selected),
    get("/{table}/new", forms.blank),
    post("/{table}/new", forms.create),
    get("/{table}/{id:id}", forms.show),
    post("/{table}/{id:id}", forms.save),
    get("/{table}/{id:id}/attachment/{place:id}", forms.attachment),
    post("/{table}/{id:id}/delete", forms.delete),
    post("/{table}/{id:id}/{action}", actions.act),
    get("/{path:path}", shell.nowhere),
    post("/{path:path}", shell.nowhere),
]
_SHIFT_ROUTES = [
    get("/mail", mailbox.show),
    get("/mail/{id:id}", mailbox.show),
    get("/{table}/{id:id}/document/{place:id}", documents.show),
    post("/wait", shell.wait),
]


@cache
def router_of(domains: Domains) -> Router:
    modules = [import_module(each.pages) for each in schema_of(domains).domains.values() if each.pages]
    own = [route for each in modules for route in each.ROUTES]
    shifts = _SHIFT_ROUTES if MAIL.name in schema_of(domains).tables else []
    return Router([*own, *shifts, *_ROUTES], redirect_slashes=False)
