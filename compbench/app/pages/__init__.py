"""Every route. None of them grades, resets or reveals anything that a clerk could not see."""

from starlette.convertors import IntegerConvertor, register_url_convertor

from compbench.app.visit import get, post

from . import bulk, catalog, forms, knowledge, lists, reports, shell


class _Id(IntegerConvertor):
    regex = "[0-9]{1,9}"  # anything longer is no record's, and would overflow SQLite's integers


register_url_convertor("id", _Id())

ROUTES = [
    get("/", shell.home),
    get("/search", shell.search),
    get("/suggest/{table}", shell.suggest),
    post("/shown", shell.shown),
    get("/impersonate", shell.choose_user),
    post("/impersonate", shell.impersonate),
    post("/impersonate/end", shell.end_impersonation),
    get("/catalog", catalog.browse),
    get("/catalog/{id:id}", catalog.item),
    post("/catalog/{id:id}", catalog.add_to_cart),
    get("/cart", catalog.cart),
    post("/cart", catalog.check_out),
    post("/cart/remove/{line:id}", catalog.remove_from_cart),
    post("/request/{id:id}/cancel", catalog.cancel),
    get("/knowledge", knowledge.search),
    get("/article/{id:id}", knowledge.article),
    get("/report/{id:id}", reports.report),
    get("/dashboard/{id:id}", reports.dashboard),
    get("/attachment/{id:id}", forms.attachment),
    post("/problem/{id:id}/duplicate", forms.mark_as_duplicate),
    post("/problem/{id:id}/unmark", forms.unmark_duplicate),
    post("/note/{id:id}/delete", forms.delete_note),
    get("/{table}", lists.show),
    post("/{table}/columns", lists.choose_columns),
    post("/{table}/update", bulk.update_selected),
    post("/{table}/delete", bulk.delete_selected),
    get("/{table}/new", forms.blank),
    post("/{table}/new", forms.create),
    get("/{table}/{id:id}", forms.show),
    post("/{table}/{id:id}", forms.save),
    post("/{table}/{id:id}/delete", forms.delete),
    get("/{path:path}", shell.nowhere),
    post("/{path:path}", shell.nowhere),
]
