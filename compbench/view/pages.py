"""The viewer's addresses. Each only picks among rows and steps, so none can name a file."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from jinja2 import ChoiceLoader, PackageLoader

from compbench.play.pages import LOADER, TEMPLATES, render
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job
from compbench.runs.stored import StoredEpisode, Unreadable
from compbench.view.listing import Selection, listing
from compbench.view.replay import replay
from compbench.view.runs import Row, Run

_TEMPLATES = TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(__package__), LOADER]))

Selected = Annotated[Selection, Query()]


class _Route(APIRoute):
    """FastAPI would answer a mistyped address in JSON."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:  # of all parameters, only `page` is not text
                page = error.errors()[0]["input"]
                return _missing(request, f"There is no page {page!r}. Pages are numbered from 1.")

        return answer


def viewer(folders: Sequence[RunFolder]) -> APIRouter:
    """The handlers all run on the server's one thread, so none sees a run half refreshed."""
    routes = APIRouter(route_class=_Route)
    runs = [Run(number, folder) for number, folder in enumerate(folders, 1)]

    def find(address: str) -> tuple[Run, Row, StoredEpisode] | None:
        for run in runs:
            if address.startswith(f"{run.number}/") and address not in run.rows:
                run.refresh()
            if row := run.rows.get(address):
                job = Job(task=row.task, seed=row.seed, repeat=row.repeat)
                return run, row, StoredEpisode(run.folder, job)
        return None

    @routes.get("/")
    async def episodes(request: Request, selection: Selected) -> Response:
        for run in runs:
            run.refresh()
        return _page(request, "list.html", runs=runs, selection=selection, listing=listing(runs, selection))

    @routes.get("/{address:path}/{number}.png")
    async def screenshot(request: Request, address: str, number: str) -> Response:
        if found := find(address):
            episode = found[-1]
            try:
                names = {str(place): step.screenshot for place, step in enumerate(episode.steps(), 1)}
                if name := names.get(number):
                    headers = {"X-Content-Type-Options": "nosniff"}
                    return Response(episode.screenshot(name), media_type="image/png", headers=headers)
            except Unreadable as trouble:
                return _missing(request, str(trouble))
        return _missing(request, "There is no such screenshot.")

    @routes.get("/{path:path}")
    async def step(request: Request, path: str, selection: Selected) -> Response:
        address, _, place = path.rpartition("/")
        if not (found := find(address)):
            return _missing(request, "These runs have no such episode.")
        run, row, episode = found
        shown = replay(episode, row)
        places = [*(str(frame.number) for frame in shown.frames), "verdict"]
        if (place := place or places[0]) not in places:
            return _missing(request, "The episode has no such step.")
        where = {"places": places, "index": places.index(place), "query": selection.query()}
        return _page(request, "episode.html", run=run, row=row, replay=shown, **where)

    return routes


def _page(request: Request, template: str, **context: object) -> Response:
    secret = request.scope["path"].split("/")[1]
    return render(_TEMPLATES.get_template(template), root=f"/{secret}/", **context)


def _missing(request: Request, message: str) -> Response:
    response = _page(request, "missing.html", message=message)
    response.status_code = 404
    return response
