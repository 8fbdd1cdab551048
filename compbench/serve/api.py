"""The control routes. The operator's token opens one group, and an episode's token the other."""

from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response, WebSocket
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse, PlainTextResponse

from compbench.app.server import origin
from compbench.env.tools.calls import declarations
from compbench.serve.episode import RemoteEpisode
from compbench.serve.openenv import converse
from compbench.serve.plain_text import GUIDE, as_text
from compbench.serve.registry import Registry
from compbench.serve.requests import bearer, from_json, has_token, read_text, unauthorised
from compbench.serve.schemas import Move, NewEpisode, State, View
from compbench.world.domains import DEFAULT_DOMAINS

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


async def _wants_text(format: str = "json") -> bool:
    if format not in ("json", "text"):
        raise HTTPException(400, "format: Input should be 'json' or 'text'")
    return format == "text"


Body = Annotated[str, Depends(read_text)]
WantsText = Annotated[bool, Depends(_wants_text)]


def control_api(registry: Registry, token: str, application_port: int) -> FastAPI:
    # With no schema there is no Swagger page, which would load its scripts from elsewhere.
    api = FastAPI(openapi_url=None, redirect_slashes=False, dependencies=[Depends(registry.sweep)])
    api.include_router(_operator_routes(registry, token, application_port))
    api.include_router(_agent_routes(registry))
    api.add_api_route("/{path:path}", _lost, methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
    return api


def _operator_routes(registry: Registry, token: str, application_port: int) -> APIRouter:
    async def operator(request: HTTPConnection) -> None:
        if not has_token(request, token):
            raise unauthorised("the operator's token")

    routes = APIRouter(dependencies=[Depends(operator)])

    @routes.post("/episodes", status_code=201)
    async def create(request: Request, body: Body) -> State:
        # The name by which this server was reached is one that works, which 0.0.0.0 is not.
        pages, wanted = origin(request.url.hostname or "", application_port), from_json(NewEpisode, body)
        return (await to_thread.run_sync(registry.start, wanted, pages, limiter=CapacityLimiter(1))).state

    @routes.get("/episodes/{id}")
    async def read(id: str) -> State:
        return registry.with_id(id).state

    @routes.delete("/episodes/{id}", status_code=204)
    async def delete(id: str) -> None:
        await to_thread.run_sync(registry.delete, registry.with_id(id), limiter=CapacityLimiter(1))

    @routes.websocket("/ws")
    async def openenv(socket: WebSocket) -> None:
        await converse(socket, registry)

    return routes


def _agent_routes(registry: Registry) -> APIRouter:
    async def own(request: Request) -> RemoteEpisode:
        if episode := registry.with_token(bearer(request)):
            return episode
        raise unauthorised("an episode's token")

    routes = APIRouter()

    @routes.get("/")
    async def guide() -> Response:
        return PlainTextResponse(GUIDE)

    @routes.get("/tools")
    async def tools(request: Request) -> Response:
        episode = registry.with_token(bearer(request))
        return JSONResponse(episode.tools if episode else declarations(DEFAULT_DOMAINS), headers=_HEADERS)

    @routes.get("/observation")
    async def observe(episode: Annotated[RemoteEpisode, Depends(own)], text: WantsText) -> Response:
        async with episode.turn:
            return _rendered(episode.view, text)

    @routes.get("/screenshot")
    async def screenshot(episode: Annotated[RemoteEpisode, Depends(own)]) -> Response:
        picture = await to_thread.run_sync(episode.screenshot, limiter=episode.turn)
        return Response(picture, headers=_HEADERS, media_type="image/png")

    @routes.post("/action")
    async def act(episode: Annotated[RemoteEpisode, Depends(own)], text: WantsText, body: Body) -> Response:
        if not body.strip():
            raise HTTPException(400, "The body is empty. Send one action, as GET / describes.")
        action = from_json(Move, body).action if body.lstrip().startswith("{") else body
        return _rendered(await to_thread.run_sync(episode.act, action, limiter=episode.turn), text)

    return routes


async def _lost(request: Request, path: str) -> None:
    raise HTTPException(404, f"There is no route {request.method} /{path}. GET / tells an agent what to do.")


def _rendered(view: View, text: bool) -> Response:
    if text:
        return PlainTextResponse(as_text(view), headers=_HEADERS)
    return Response(view.model_dump_json(exclude_none=True), headers=_HEADERS, media_type="application/json")
