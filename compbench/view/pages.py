"""The viewer's addresses. Each only picks among rows and steps, so none can name a file."""

import re
from collections.abc import Sequence
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError

from compbench.agents.prices import dollars
from compbench.play.pages import Templates
from compbench.runs.folder import RunFolder, StoredEpisode, Unreadable
from compbench.runs.format import Job
from compbench.view.cases import sightings
from compbench.view.episode import ShownEpisode
from compbench.view.runs import Listing, Row, Run, Selection

_TEMPLATES = Templates(__package__, dollars=dollars)
_KEPT = 4

Selected = Annotated[Selection, Query()]


def viewer(folders: Sequence[RunFolder]) -> FastAPI:
    """The handlers all run on the server's one thread, so none sees a run half refreshed."""
    site, runs = FastAPI(openapi_url=None), [Run(number, folder) for number, folder in enumerate(folders, 1)]
    opened = dict[object, ShownEpisode]()

    def find(address: str) -> tuple[Run, Row, StoredEpisode]:
        for run in runs:
            if address.startswith(f"{run.number}/") and address not in run.rows:
                run.refresh()
            if row := run.rows.get(address):
                job = Job(task=row.task, seed=row.seed, repeat=row.repeat)
                return run, row, StoredEpisode(run.folder, job)
        raise Unreadable("These runs have no such episode.")

    def shown(stored: StoredEpisode, row: Row) -> ShownEpisode:
        """A shift takes seconds to read, so the latest few episodes are kept until their files change."""
        key = (row, stored.stamp())
        opened[key] = episode = opened.pop(key, None) or ShownEpisode(stored, row)
        if len(opened) > _KEPT:
            del opened[next(iter(opened))]
        return episode

    @site.get("/")
    async def episodes(request: Request, selection: Selected) -> Response:
        for run in runs:
            run.refresh()
        return _page(request, "list", runs=runs, selection=selection, listing=Listing(runs, selection))

    @site.get("/{address:path}/{number}.png")
    async def screenshot(address: str, number: str) -> Response:
        _, row, episode = find(address)
        frame = shown(episode, row).frame(_number(number))
        if not (name := frame and frame.step.screenshot):
            raise Unreadable("There is no such screenshot.")
        headers = {"X-Content-Type-Options": "nosniff"}
        return Response(episode.screenshot(name), media_type="image/png", headers=headers)

    @site.get("/{path:path}")
    async def step(request: Request, path: str, selection: Selected) -> Response:
        address, _, place = path.rpartition("/")
        run, row, stored = find(address)
        episode, query = shown(stored, row), selection.query()
        cases = {f"case-{number}": case for number, case in enumerate(episode.cases, 1)}
        places = [*map(str, range(1, episode.length + 1)), "verdict", *["cases"] * bool(cases), *cases]
        if (place := place or places[0]) not in places:
            raise Unreadable("The episode has no such step.")
        case, addresses = cases.get(place), {case.name: place + query for place, case in cases.items()}
        return _page(
            request,
            "episode",
            run=run,
            row=row,
            episode=episode,
            query=query,
            places=places,
            place=place,
            index=places.index(place),
            number=_number(place) or episode.length + 1,
            case=case,
            sightings=case and sightings(case, episode.steps),
            to_case=lambda case: addresses[case.name],
            to_step=episode.knows_its_steps and (lambda done: episode.place_of(done.step + 1) + query),
        )

    @site.exception_handler(Unreadable)
    async def missing(request: Request, error: Unreadable) -> Response:
        return _page(request, "missing", 404, message=str(error))

    @site.exception_handler(RequestValidationError)
    async def mistyped(request: Request, error: RequestValidationError) -> Response:
        page = error.errors()[0]["input"]  # of all parameters, only `page` is not text
        return await missing(request, Unreadable(f"There is no page {page!r}. Pages are numbered from 1."))

    return site


def _number(text: str) -> int:
    """It is 0 for all that is no step's number."""
    return int(text) if re.fullmatch("[1-9][0-9]{0,8}", text) else 0


def _page(request: Request, template: str, status: int = 200, /, **context: object) -> Response:
    return _TEMPLATES.page(template, status, root=f"{request.scope['root_path']}/", **context)
