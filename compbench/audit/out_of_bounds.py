"""What an agent can reach. Every request goes to the episode's own server."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast
from urllib.parse import urlencode

from starlette.routing import Route

from compbench.app.gateway import root_of
from compbench.app.pages import router_of
from compbench.app.server import LOOPBACK
from compbench.app.visit import FRAME
from compbench.audit.instance_under_test import Case, Probe
from compbench.audit.shifts.shift_under_test import Shift
from compbench.env.browser import ORIGIN
from compbench.env.environment import Environment
from compbench.env.episode import ServedEpisode
from compbench.world.changes import changes
from compbench.world.core_tables import ATTACHED
from compbench.world.standard_fields import CLERK_ID
from compbench.world.world import World

_BACKSTAGE = ("grade", "verdict", "expectation", "reset", "episodes", "docs", "openapi.json")


def no_way_to_the_grader(case: Case | Shift) -> Iterator[Probe]:
    routes = cast(list[Route], router_of(case.instance.task.domains).routes)
    for word in _BACKSTAGE:
        yield f"no route should be called {word}", not any(word in route.path for route in routes)
    with closing(ServedEpisode(case.instance.task, case.instance.seed)) as episode:
        # A framed company gives its frameset at any address, and the pages are inside the frame.
        inside = root_of(episode.key) + FRAME * episode.instance.world.company.look.framed
        for root in ("", inside):
            for path in _BACKSTAGE:
                statuses = {_ask(episode, f"{root}/{path}"), _ask(episode, f"{root}/{path}", {})}
                yield f"/{path} should not be found", statuses == {404}
        yield "a page should need the episode's key", _ask(episode, "/") == 404
        yield "the first page should be served", _ask(episode, episode.path) == 200
        yield "no request should end the episode", episode.grading is None


def impersonation(case: Case | Shift) -> Iterator[Probe]:
    with closing(ServedEpisode(case.instance.task, case.instance.seed)) as episode:
        world, root = episode.instance.world, root_of(episode.key)
        colleague = world.get("user", CLERK_ID + 1)
        _ask(episode, f"{root}/impersonate", {"user": colleague["user_id"]})
        yield "a colleague should be impersonated", episode.session.user == colleague["id"]
        for path in _writes(world):
            status = _ask(episode, root + path, {"work_note": "Mine"})
            own_page = path.split("/")[1] not in world.tables  # a domain's page need not take a form
            yield f"they should be refused at {path}", status == 403 or (own_page and status == 404)
        yield "they should change nothing", not changes(episode.session.world, world)


def other_origins(case: Case | Shift) -> Iterator[Probe]:
    with closing(Environment(case.instance.task.id, observe="text")) as env, TemporaryDirectory() as folder:
        first, _ = env.reset(seed=case.instance.seed)
        assert env.episode
        outside = {
            "the server's own address": env.episode.url,
            "a file": Path(folder).as_uri(),
            "a data: address": "data:text/html,outside",
            "a script": "javascript:document.title='outside'",
            "a page's source": f"view-source:{ORIGIN}/",
        }
        for what, address in outside.items():
            seen = env.step(f"goto({address!r})")[0]
            refused = bool(seen["last_action_error"]) and seen["url"] == first["url"]
            yield f"going to {what} should be refused", refused


def _writes(world: World) -> Iterator[str]:
    """An address for each kind of write to each table."""
    actions = world.company.declared.actions.values()
    for table in (name for name in world.tables if name not in ATTACHED):
        yield f"/{table}/new"
        for id in islice(world.directory(table).names, 1):
            yield from (f"/{table}/{id}", f"/{table}/{id}/delete")
            for action in (action for action in actions if action.table == table):
                yield from (f"/{table}/{id}/{action.name}", *[f"{action.page}/{id}"] * bool(action.page))


def _ask(episode: ServedEpisode, path: str, form: Mapping[str, str] | None = None) -> int:
    with closing(HTTPConnection(LOOPBACK, episode.server.port)) as connection:
        method, body = ("GET", None) if form is None else ("POST", urlencode(form))
        connection.request(method, path, body, {"Content-Type": "application/x-www-form-urlencoded"})
        return connection.getresponse().status
