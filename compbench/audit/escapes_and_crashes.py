"""The checks of the harness itself.

`bounds` tries what an agent can reach, and every request goes to the episode's own server. `breakdowns` sees
that a fault of the harness or of a task is never taken for an agent's result.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn, cast
from urllib.parse import urlencode

from starlette.routing import Route

from compbench.agents.steps import Act, Observation
from compbench.app.gateway import root_of
from compbench.app.pages import router_of
from compbench.app.server import LOOPBACK, shared_server
from compbench.app.visit import FRAME
from compbench.audit.instance_under_test import Case, Probe
from compbench.env import episode as episodes
from compbench.env.browser import ORIGIN, chromium
from compbench.env.environment import Environment
from compbench.env.episode import ServedEpisode
from compbench.runs import runner
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.workers import local_workers
from compbench.task.instance import Assignment, stage
from compbench.task.move import Move
from compbench.world.changes import changes
from compbench.world.core_tables import ATTACHED
from compbench.world.standard_fields import CLERK_ID
from compbench.world.world import World

_BACKSTAGE = ("grade", "verdict", "expectation", "reset", "episodes", "docs", "openapi.json")


def no_way_to_the_grader(case: Case) -> Iterator[Probe]:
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


def impersonation(case: Case) -> Iterator[Probe]:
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


def other_origins(case: Case) -> Iterator[Probe]:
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


def empty_task(case: Case) -> Iterator[Probe]:
    rejected = False
    try:
        stage(replace(case.instance.task, perform=lambda desk, brief: None), case.instance.seed).world.close()
    except ValueError:
        rejected = True
    yield "with nothing to do it should be rejected", rejected


def broken_harness(case: Case) -> Iterator[Probe]:
    """Real runs, whose players break the worker process that the runner starts for them."""
    for what, breaker in (("a killed browser", _kill_browser), ("a grader that raises", _break_grader)):
        jobs = [Job(task=case.instance.task.id, seed=case.instance.seed)]
        with TemporaryDirectory() as path, local_workers(1, instead=breaker) as workers:
            folder = RunFolder.create(Path(path), runner.plan("oracle", Settings(observe="text"), jobs))
            (result,) = runner.Run(folder, jobs, workers)
        unscored = (result.status, result.success) == ("error", None)
        yield f"{what} should give error, not {result.status}", unscored


def _kill_browser(_: Assignment, __: Observation, act: Act) -> None:
    browser = chromium.acquire(shared_server()[1].port, headless=True)
    browser.kill()
    chromium.release(browser, faulty=False)
    act(Move("scroll(0, 10)"))


def _break_grader(_: Assignment, __: Observation, act: Act) -> None:
    def grade(*arguments: object) -> NoReturn:
        raise RuntimeError("The audit broke this grader.")

    vars(episodes)["grade"] = grade
    act(Move("send_msg_to_user('DONE')"))
