"""The pages behind the header: My Work, search, suggestions and impersonation."""

from dataclasses import replace

from starlette.responses import JSONResponse, Response

from compbench.app.pages.lists import Excerpt
from compbench.app.session import Search
from compbench.app.visit import Visit
from compbench.world import mail
from compbench.world.core_tables import ATTACHED, MAIL
from compbench.world.numbers import numbered
from compbench.world.paging import FIRST_ROWS
from compbench.world.query import BadQuery, Query, read_query, where
from compbench.world.selection import select
from compbench.world.standard_fields import CLERK_ID
from compbench.world.tables import reference
from compbench.world.values import BadValue
from compbench.world.world import Forbidden, NotFound, World

SUGGESTIONS = 8

_USER = reference("user", "user", mandatory=True)


def home(visit: Visit) -> Response:
    world = visit.world
    me = world.directory("user").names[visit.session.user]
    domains = world.company.declared.domains.values()

    def excerpt(heading: str, query: Query, limit: int) -> Excerpt:
        return Excerpt.of(world, heading.format(world.tables[query.table].plural), query, limit)

    tiles = [excerpt(heading, query, 0) for each in domains for heading, query in each.queues.items()]
    excerpts = [
        excerpt(heading, of(me), FIRST_ROWS) for each in domains for heading, of in each.own_lists.items()
    ]
    return visit.show("home.html", "My Work", tiles=tiles, excerpts=excerpts)


def search(visit: Visit) -> Response:
    """A shift's tables grow long, so there a record's number is looked up by indexes alone."""
    world, text = visit.world, visit.parameter("q")
    exact = mail.has_mail(world) and numbered(world, text.upper())
    tables = [table for table in world.tables.values() if text and table.name not in (*ATTACHED, MAIL.name)]
    if narrow := exact and not visit.parameter("all"):
        queries = [
            where(exact[0], number=text),
            *(where(t.name, **{t.about: text}) for t in tables if t.about),
        ]
    else:
        queries = [Query(table.name, search=text) for table in tables]
    excerpts = [Excerpt.of(world, world.tables[query.table].plural, query) for query in queries]
    if mail.has_mail(world) and not (narrow and queries[0].table == MAIL.name):
        excerpts = [*(_exact_first(world, each, text) for each in excerpts), _mail_with(world, text)]
    visit.session.note_search(Search(text))
    found = [each for each in excerpts if each.total]
    return visit.show("search.html", "Search", text=text, excerpts=found, narrow=narrow)


def _exact_first(world: World, excerpt: Excerpt, text: str) -> Excerpt:
    """Records that merely have the words must not crowd out the one of that name."""
    table = excerpt.table
    if excerpt.total <= FIRST_ROWS or table.title == "number" or text not in world.directory(table.name):
        return excerpt
    named = [row for row in select(world, excerpt.query) if world.name(table.name, row) == text]
    return replace(excerpt, rows=[*named, *(row for row in excerpt.rows if row not in named)][:FIRST_ROWS])


def _mail_with(world: World, text: str) -> Excerpt:
    table, threads = world.tables[MAIL.name], mail.search(world, text)
    latest = [mail.messages(world, thread)[-1] for thread in threads[:FIRST_ROWS]]
    return Excerpt(table.plural, table, Query(table.name, search=text), latest, len(threads))


def wait(visit: Visit) -> Response:
    if visit.session.impersonating:
        raise Forbidden("End the impersonation first.")
    return visit.redirect("/", mail.NEWS if visit.session.wait() else mail.NO_NEWS)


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
