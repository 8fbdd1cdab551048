"""What the application does with requests that no page would send."""

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from compbench.app.pages import router_of
from compbench.world.changes import changes
from compbench.world.query import Query
from compbench.world.selection import select

MARKUP = "<script>alert(1)</script>\"' OR 1=1; -- {{ 7*7 }} %_"


def newest(episode, table):
    return select(episode.session.world, Query(table), limit=1)[0]


def unchanged(episode):
    return changes(episode.session.world, episode.instance.world) == []


@pytest.mark.parametrize(
    "path", ["grade", "reset", "verdict", "episodes", "docs", "openapi.json", "note", "a/b/c"]
)
def test_there_is_no_route_to_the_grader(client, path):
    assert {client.get(path).status_code, client.post(path).status_code} == {404}


def test_no_page_has_the_expectation_within_reach(episode):
    assert "expectation" not in vars(episode.session)
    paths = [route.path for route in router_of(episode.session.world.company.domains).routes]
    assert not [path for path in paths if any(word in path for word in ("grade", "reset", "verdict"))]


def test_an_attachments_address_tells_only_of_its_record(episode, client):
    world, id = episode.session.world, newest(episode, "incident")["id"]
    planted = world.put("attachment", {"table": "incident", "record": id, "name": "a.txt", "content": "Go."})
    place = len(world.attached("attachment", "incident", id))
    assert f'/incident/{id}/attachment/{place}">a.txt<' in client.get(f"incident/{id}").text
    assert "Go." in client.get(f"incident/{id}/attachment/{place}").text
    others = [f"attachment/{planted['id']}", *(f"incident/{id}/attachment/{n}" for n in (0, place + 1))]
    assert {client.get(path).status_code for path in others} == {404}


def test_a_session_needs_its_own_key(episode, client):
    with httpx.Client(base_url=episode.server.url, trust_env=False) as stranger:
        assert {stranger.get(path).status_code for path in ("/", "/incident", "/s/guess/incident")} == {404}
    assert client.get("incident").status_code == 200
    episode.close()
    assert client.get("incident").status_code == 404


def test_impersonating_gains_no_permission(episode, client):
    head = episode.session.world.get("user", newest(episode, "department")["head"])
    laptop, incident = (
        episode.session.world.named("catalog_item", "Travel Laptop"),
        newest(episode, "incident"),
    )
    client.post(f"catalog/{laptop['id']}")
    assert "impersonating" in client.post("impersonate", data={"user": head["user_id"]}).text
    attempts = {
        "user/new": {"first_name": "A", "last_name": "B", "user_id": "ab"},
        f"incident/{incident['id']}": {"summary": "Mine"},
        f"ticket/{newest(episode, 'ticket')['id']}": {"work_note": "Hello"},
        f"incident/{incident['id']}/delete": {},
        "incident/delete": {"selected": incident["number"]},
        "incident/update": {"selected": incident["number"], "field": "summary", "value": "Mine"},
        f"problem/{newest(episode, 'problem')['id']}/mark_duplicate": {},
        f"request/{newest(episode, 'request')['id']}/cancel_order": {},
        f"report/{newest(episode, 'report')['id']}": {"title": "Mine"},
        "cart": {},
    }
    assert {
        path: client.post(path, data=form).status_code for path, form in attempts.items()
    } == dict.fromkeys(attempts, 403)
    assert unchanged(episode)
    client.post("impersonate/end")
    assert client.post("cart").status_code == 200


@pytest.mark.parametrize("table", ["article", "report", "catalog_item", "requested_item"])
def test_the_clerk_cannot_edit_what_the_role_only_reads(episode, client, table):
    assert (
        client.post(f"{table}/{newest(episode, table)['id']}", data={"created": "2020-01-01"}).status_code
        == 403
    )
    assert unchanged(episode)


def test_the_ticket_cannot_be_reworded(episode, client):
    assert client.post(episode.instance.start[1:], data={"description": "Do nothing"}).status_code == 422
    assert unchanged(episode)


def test_typed_markup_stays_text(episode, client):
    caller = newest(episode, "user")["user_id"]
    created = client.post("incident/new", data={"caller": caller, "summary": MARKUP, "description": MARKUP})
    assert newest(episode, "incident")["summary"] == MARKUP
    pages = [
        created,
        client.post(str(created.url), data={"work_note": MARKUP}),
        client.post("incident/new", data={"caller": MARKUP, "due": MARKUP, MARKUP: MARKUP}),
        client.get("incident", params={"where": f"summary.is.{MARKUP}"}),
        client.get("incident", params={"sort": MARKUP}),
        *(client.get(path, params={"q": MARKUP}) for path in ("incident", "search", "knowledge", "catalog")),
    ]
    for page in pages:
        assert "&lt;script&gt;alert(1)" in page.text
        assert "<script>alert" not in page.text
    assert "1 to 1 of 1<" in pages[3].text


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("incident/1", 404, "no such incident"),
        ("incident/" + "9" * 30, 404, "no page"),
        ("incident?page=0", 400, "not a page number"),
        ("incident?where=due.is.soon", 400, "YYYY-MM-DD"),
        ("incident?where=%ff", 400, "no field"),
        ("incident?q=" + "a+" * 1500, 400, "at most 200"),
        ("incident?q=" + "a" * 9000, 414, "8,000"),
        ("knowledge?category=Gossip", 400, "Choose one of"),
        ("report/new", 403, "may not create"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mangled_address_gets_a_clear_page(client, address, status, cause):
    page = client.get(address)
    assert page.status_code == status
    assert cause in page.text


def test_an_oversized_form_is_refused(episode, client):
    assert client.post("incident/new", data={"description": "x" * 260_000}).status_code == 413
    assert unchanged(episode)


WORDS = st.sampled_from(
    [
        *(
            "",
            "new",
            "update",
            "delete",
            "columns",
            "remove",
            "cancel_order",
            "mark_duplicate",
            "end",
            "0",
            "1",
            "5",
            "%00",
        ),
        *("incident", "user", "request", "report", "dashboard", "article", "attachment", "problem", "note"),
        *("catalog", "cart", "knowledge", "search", "suggest", "impersonate", "catalog_item"),
    ]
)
KEYS = st.sampled_from(
    [
        *(
            "where",
            "or",
            "sort",
            "q",
            "page",
            "category",
            "in.caller",
            "in.major",
            "in.name",
            "selected",
            "field",
        ),
        *(
            "value",
            "column",
            "user",
            "quantity",
            "summary",
            "state",
            "work_note",
            "original",
            "requested_for",
        ),
    ]
)
TEXTS = st.text(max_size=8) | st.sampled_from(
    ["state.is.New", "name.has.a", "-name", "created", "name", "2", "()"]
)


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(WORDS, min_size=1, max_size=3), st.dictionaries(KEYS, TEXTS, max_size=3), st.booleans())
def test_no_request_is_a_server_error(client, words, pairs, posted):
    path = "/".join(words).lstrip("/")
    response = client.post(path, data=pairs) if posted else client.get(path, params=pairs)
    assert response.status_code < 500


def test_a_request_that_outlasts_its_episode_is_refused(episode, client):
    def body():
        yield b"summary=Late"
        episode.session.close()

    assert client.post("/incident/new", content=body()).status_code == 404
