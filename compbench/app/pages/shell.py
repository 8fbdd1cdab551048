"""The pages behind the header: My Work, search, suggestions and impersonation."""

from dataclasses import replace

from starlette.responses import JSONResponse, Response

from compbench.app.pages.lists import Excerpt
from compbench.app.session import Search
from compbench.app.visit import Visit
from compbench.world.core_tables import ATTACHED
from compbench.world.query import BadQuery, Query, read_query
from compbench.world.selection import select
from compbench.world.standard_fields import CLERK_ID
from compbench.world.tables import reference
from compbench.world.values import BadValue
from compbench.world.world import NotFound

SUGGESTIONS = 8

_USER = reference("user", "user", mandatory=True)


def home(visit: Visit) -> Response:
    world = visit.world
    me = world.directory("user").names[visit.session.user]
    domains = world.company.declared.domains.values()

    def excerpt(heading: str, query: Query, limit: int) -> Excerpt:
        return Excerpt.of(world, heading.format(world.tables[query.table].plural), query, limit)

    tiles = [excerpt(heading, query, 0) for each in domains for heading, query in each.queues.items()]
    excerpts = [excerpt(heading, of(me), 5) for each in domains for heading, of in each.own_lists.items()]
    return visit.show("home.html", "My Work", tiles=tiles, excerpts=excerpts)


def search(visit: Visit) -> Response:
    text = visit.parameter("q")
    tables = [table for table in visit.world.tables.values() if text and table.name not in ATTACHED]
    excerpts = [Excerpt.of(visit.world, table.plural, Query(table.name, search=text)) for table in tables]
    visit.session.note_search(Search(text))
    return visit.show("search.html", "Search", text=text, excerpts=[each for each in excerpts if each.total])


def suggest(visit: Visit, table: str) -> Response:
    world, declared, text = visit.world, visit.table(table), visit.parameter("q")
    anywhere = Query(table, search=text)
    try:
        # Records whose own name matches come before those that match in a detail.
        named = select(world, replace(anywhere, column_search=((declared.title, text),)), limit=SUGGESTIONS)
        rows = {row["id"]: row for row in named + select(world, anywhere, limit=SUGGESTIONS)}
        visit.session.note_search(Search(text, table))
    except BadQuery:  # text that is too long to be a name suggests nothing
        rows = {}
    suggestions = []
    for row in list(rows.values())[:SUGGESTIONS]:
        details = world.texts(table, row, (name for name in declared.details if row[name]))
        suggestions.append({"name": world.name(table, row), "details": ", ".join(details.values())})
    return JSONResponse(suggestions)


def shown(visit: Visit) -> Response:
    """A tab says what is on screen, where that is not the page that was served last."""
    told = dict(visit.form)
    if "table" in told:
        table = visit.table(told["table"])
        visit.session.lists[table.name] = read_query(table, told.get("arrangement", ""))
    if "page" in told:
        visit.session.see(told["page"])
    return Response(status_code=204)


def choose_user(visit: Visit, text: str = "", complaint: str = "") -> Response:
    form = {"field": _USER, "text": text, "complaint": complaint}
    return visit.show("impersonate.html", "Impersonate user", 422 if complaint else 200, **form)


def impersonate(visit: Visit) -> Response:
    text = dict(visit.form).get("user", "")
    try:
        if (user := visit.world.parse(_USER, text)) is None:
            raise BadValue("This field is mandatory.")
    except BadValue as error:
        return choose_user(visit, text, str(error))
    visit.session.impersonate(int(user))
    return visit.redirect("/")


def end_impersonation(visit: Visit) -> Response:
    visit.session.impersonate(CLERK_ID)
    return visit.redirect("/")


def nowhere(visit: Visit, path: str) -> Response:
    raise NotFound("There is no page at this address.")
