"""The viewer's addresses. Each only picks among rows and steps, so none can name a file."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError

from compbench.play.pages import Templates
from compbench.runs.folder import RunFolder, StoredEpisode, Unreadable
from compbench.runs.format import Job
from compbench.view.episode import ShownEpisode
from compbench.view.runs import Listing, Row, Run, Selection

_TEMPLATES = Templates(__package__)

Selected = Annotated[Selection, Query()]


def viewer(folders: Sequence[RunFolder]) -> FastAPI:
    """The handlers all run on the server's one thread, so none sees a run half refreshed."""
    site, runs = FastAPI(openapi_url=None), [Run(number, folder) for number, folder in enumerate(folders, 1)]

    def find(address: str) -> tuple[Run, Row, StoredEpisode]:
        for run in runs:
            if address.startswith(f"{run.number}/") and address not in run.rows:
                run.refresh()
            if row := run.rows.get(address):
                job = Job(task=row.task, seed=row.seed, repeat=row.repeat)
                return run, row, StoredEpisode(run.folder, job)
        raise Unreadable("These runs have no such episode.")

    @site.get("/")
    async def episodes(request: Request, selection: Selected) -> Response:
        for run in runs:
            run.refresh()
        return _page(request, "list", runs=runs, selection=selection, listing=Listing(runs, selection))

    @site.get("/{address:path}/{number}.png")
    async def screenshot(address: str, number: str) -> Response:
        *_, episode = find(address)
        names = {str(place): step.screenshot for place, step in enumerate(episode.steps(), 1)}
        if not (name := names.get(number)):
            raise Unreadable("There is no such screenshot.")
        headers = {"X-Content-Type-Options": "nosniff"}
        return Response(episode.screenshot(name), media_type="image/png", headers=headers)

    @site.get("/{path:path}")
    async def step(request: Request, path: str, selection: Selected) -> Response:
        address, _, place = path.rpartition("/")
        run, row, stored = find(address)
        episode = ShownEpisode(stored, row)
        places = [*(str(frame.number) for frame in episode.frames), "verdict"]
        if (place := place or places[0]) not in places:
            raise Unreadable("The episode has no such step.")
        where = {"places": places, "index": places.index(place), "query": selection.query()}
        return _page(request, "episode", run=run, row=row, episode=episode, **where)

    @site.exception_handler(Unreadable)
    async def missing(request: Request, error: Unreadable) -> Response:
        return _page(request, "missing", 404, message=str(error))

    @site.exception_handler(RequestValidationError)
    async def mistyped(request: Request, error: RequestValidationError) -> Response:
        page = error.errors()[0]["input"]  # of all parameters, only `page` is not text
        return await missing(request, Unreadable(f"There is no page {page!r}. Pages are numbered from 1."))

    return site


def _page(request: Request, template: str, status: int = 200, /, **context: object) -> Response:
    return _TEMPLATES.page(template, status, root=f"{request.scope['root_path']}/", **context)
