"""The control routes. The operator's token opens one group, and an episode's token the other."""

from collections.abc import Callable
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response, WebSocket
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse, PlainTextResponse

from compbench.app.server import origin
from compbench.env.tools.calls import declarations
from compbench.serve.bodies import from_json, read_text
from compbench.serve.hosted import HostedEpisode
from compbench.serve.messages import Move, NewEpisode, State, View
from compbench.serve.openenv import converse
from compbench.serve.roster import Roster
from compbench.serve.tokens import bearer, bears, unauthorised
from compbench.serve.wording import GUIDE, as_text

Body = Annotated[str, Depends(read_text)]
Rendering = Callable[[View], Response]

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def control_api(roster: Roster, token: str, application_port: int) -> FastAPI:
    # With no schema there is no Swagger page, which would load its scripts from elsewhere.
    api = FastAPI(openapi_url=None, redirect_slashes=False, dependencies=[Depends(roster.sweep)])
    api.include_router(_operator_routes(roster, token, application_port))
    api.include_router(_agent_routes(roster))
    api.add_api_route("/{path:path}", _lost, methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
    return api


def _operator_routes(roster: Roster, token: str, application_port: int) -> APIRouter:
    async def operator(request: HTTPConnection) -> None:
        if not bears(request, token):
            raise unauthorised("the operator's token")

    async def named(id: str) -> HostedEpisode:
        if episode := roster.find(id):
            return episode
        raise HTTPException(
            404, "There is no such episode. It may have been deleted, or have ended long ago."
        )

    routes = APIRouter(dependencies=[Depends(operator)])

    @routes.post("/episodes", status_code=201)
    async def create(request: Request, body: Body) -> State:
        # The name by which this server was reached is one that works, which 0.0.0.0 is not.
        application = origin(request.url.hostname or "", application_port)
        wanted = from_json(NewEpisode, body)
        return (await to_thread.run_sync(roster.start, wanted, application, limiter=CapacityLimiter(1))).state

    @routes.get("/episodes/{id}")
    async def read(episode: Annotated[HostedEpisode, Depends(named)]) -> State:
        return episode.state

    @routes.delete("/episodes/{id}", status_code=204)
    async def delete(episode: Annotated[HostedEpisode, Depends(named)]) -> None:
        await to_thread.run_sync(roster.delete, episode, limiter=CapacityLimiter(1))

    @routes.websocket("/ws")
    async def openenv(socket: WebSocket) -> None:
        await converse(socket, roster)

    return routes


def _agent_routes(roster: Roster) -> APIRouter:
    async def own(request: Request) -> HostedEpisode:
        episode = roster.find(bearer(request).partition(".")[0])
        if not episode or not bears(request, episode.state.token):
            raise unauthorised("an episode's token")
        episode.touch()
        return episode

    routes = APIRouter()

    @routes.get("/")
    async def guide() -> Response:
        return PlainTextResponse(GUIDE)

    @routes.get("/tools")
    async def tools() -> Response:
        return JSONResponse(declarations())

    @routes.get("/observation")
    async def observe(
        episode: Annotated[HostedEpisode, Depends(own)], render: Annotated[Rendering, Depends(_rendering)]
    ) -> Response:
        async with episode.turn:
            return render(episode.view)

    @routes.get("/screenshot")
    async def screenshot(episode: Annotated[HostedEpisode, Depends(own)]) -> Response:
        picture = await to_thread.run_sync(episode.screenshot, limiter=episode.turn)
        return Response(picture, headers=_HEADERS, media_type="image/png")

    @routes.post("/action")
    async def act(
        episode: Annotated[HostedEpisode, Depends(own)],
        render: Annotated[Rendering, Depends(_rendering)],
        body: Body,
    ) -> Response:
        return render(await to_thread.run_sync(episode.act, _action(body), limiter=episode.turn))

    return routes


async def _lost(request: Request, path: str) -> None:
    raise HTTPException(404, f"There is no route {request.method} /{path}. GET / tells an agent what to do.")


def _action(body: str) -> str:
    if not body.strip():
        raise HTTPException(400, "The body is empty. Send one action, as GET / describes.")
    return from_json(Move, body).action if body.lstrip().startswith("{") else body


async def _rendering(format: str = "json") -> Rendering:
    match format:
        case "json":
            return lambda view: Response(
                view.model_dump_json(exclude_none=True), headers=_HEADERS, media_type="application/json"
            )
        case "text":
            return lambda view: PlainTextResponse(as_text(view), headers=_HEADERS)
    raise HTTPException(400, "format: Input should be 'json' or 'text'")
