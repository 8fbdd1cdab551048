"""The check `recovery`, on the real application and on one in which a slip cannot be put right."""

from jinja2 import FunctionLoader

from compbench.app.pages import router_of
from compbench.app.rendering import TEMPLATES
from compbench.audit import recovery
from compbench.audit.page_and_tool_clients import FormClient
from compbench.env.tools import calls
from compbench.world.domains import DEFAULT_DOMAINS
from compbench.world.installed import schema_of
from compbench.world.world import World

TASK = "l2.warranty.standard"

WRITE_NO_RECORD = {"/shown", "/impersonate", "/impersonate/end", "/{table}/columns", "/{path:path}"}
WRITE_NO_RECORD |= {"/cart/remove/{line:id}", "describe", "query", "get", "search_articles", "read_article"}
WRITE_NO_RECORD |= {"read_report", "message_requester", "finish"}


def test_every_write_of_the_application_is_tried_and_can_be_put_right(case, failures, monkeypatch):
    """A route or a tool that the application gains fails here, until the check makes a slip with it."""
    posts = [route for route in router_of(DEFAULT_DOMAINS).routes if "POST" in route.methods]
    used, load, parse = set(), FormClient._load, calls.parse

    def loading(client, url, body=None):
        path = url.removeprefix(client.root).partition("?")[0]
        used.update([route.path for route in posts if body is not None and route.path_regex.match(path)][:1])
        return load(client, url, body)

    monkeypatch.setattr(FormClient, "_load", loading)
    monkeypatch.setattr(calls, "parse", lambda *given: used.add(given[0].partition("(")[0]) or parse(*given))
    assert failures(recovery.slips_put_right(case(TASK))) == []
    tools = {each["function"]["name"] for each in calls.declarations(DEFAULT_DOMAINS)}
    assert {*tools, *(route.path for route in posts)} - used == WRITE_NO_RECORD


def test_each_write_with_no_way_back_and_no_warning_is_named(case, failures, monkeypatch):
    def without_the_way_back(name, loader=TEMPLATES.loader):
        source = loader.get_source(TEMPLATES, name)[0]
        return source.replace("Delete note", "").replace("action.explanation", "action.description")

    def unmark_but_leave_closed(records, problem):
        records.update(problem, duplicate_of=None)

    (delete,) = (
        each["function"]
        for each in calls.declarations(DEFAULT_DOMAINS)
        if each["function"]["name"] == "delete"
    )
    monkeypatch.setitem(delete, "description", "Delete a record.")
    monkeypatch.setattr(TEMPLATES, "loader", FunctionLoader(without_the_way_back))
    unmark = schema_of(DEFAULT_DOMAINS).actions["unmark_duplicate"]
    monkeypatch.setitem(vars(unmark), "effect", unmark_but_leave_closed)
    monkeypatch.setattr(World, "_is_void", lambda *_: False)
    named = [it.partition(" should be undone")[0] for it in failures(recovery.slips_put_right(case(TASK)))]
    assert "a work note in incident by the pages" in named
    assert [what for what in named if not (what.startswith("a work note") and what.endswith("pages"))] == [
        "a deletion by the tools",
        "a deletion of several records by the tools",
        "the action mark_duplicate by the pages",
        "the action mark_duplicate by the tools",
        "the action mark_duplicate with a new problem by the pages",
        "the action mark_duplicate with a new problem by the tools",
        "the action order with a new user by the pages",
        "the action order with a new user by the tools",
        "the action cancel_order by the pages",
    ]
