"""The two origins that `compbench serve` listens on: the control routes, and the application."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response, WebSocket
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.types import Receive, Scope, Send

from compbench.app.gateway import root_of
from compbench.app.server import LOOPBACK, Server, origin, shared_server
from compbench.env.tools.calls import declarations
from compbench.serve.episode import Clock, RemoteEpisode
from compbench.serve.openenv import converse
from compbench.serve.plain_text import GUIDE, as_text
from compbench.serve.registry import Limits, Registry
from compbench.serve.requests import Body, bearer, from_json, has_token, unauthorised
from compbench.serve.schemas import Move, NewEpisode, State, View
from compbench.world.domains import DEFAULT_DOMAINS

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@contextmanager
def serving(
    token: str,
    limits: Limits,
    on_end: Callable[[State], None],
    *,
    host: str = LOOPBACK,
    port: int = 0,
    application_port: int = 0,
    clock: Clock = time.monotonic,
) -> Iterator[tuple[str, str]]:
    """Gives the URLs of the API and of the application."""
    registry, stopping, (gateway, _) = Registry(limits, clock, on_end), threading.Event(), shared_server()

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        registry.touch(scope["path"].removeprefix(root_of("")).partition("/")[0])
        await gateway(scope, receive, send)

    def sweep() -> None:
        """Every request sweeps too. This frees the windows of a server that nobody calls any more."""
        while not stopping.wait(limits.sweep_seconds):
            registry.sweep()

    with closing(registry), ExitStack() as stack:
        pages = stack.enter_context(closing(Server(application, host, application_port)))
        api = _control_api(registry, token, pages.port)
        url = stack.enter_context(closing(Server(api, host, port, lasting=True))).url
        stack.callback(registry.close)  # first, or a closed socket would count as its client's leaving
        (sweeper := threading.Thread(target=sweep, name="compbench-sweeper", daemon=True)).start()
        stack.callback(sweeper.join)
        stack.callback(stopping.set)
        yield url, pages.url


def _control_api(registry: Registry, token: str, application_port: int) -> FastAPI:
    """The operator's token opens one group of routes, and an episode's token the other."""
    # With no schema there is no Swagger page, which would load its scripts from elsewhere.
    api = FastAPI(openapi_url=None, redirect_slashes=False, dependencies=[Depends(registry.sweep)])

    async def operator(request: HTTPConnection) -> None:
        if not has_token(request, token):
            raise unauthorised("the operator's token")

    async def own(request: Request) -> RemoteEpisode:
        if episode := registry.with_token(bearer(request)):
            return episode
        raise unauthorised("an episode's token")

    async def known(format: str = "json") -> str:
        if format not in ("json", "text"):
            raise HTTPException(400, "format: Input should be 'json' or 'text'")
        return format

    Own = Annotated[RemoteEpisode, Depends(own)]
    Format = Annotated[str, Depends(known)]
    guarded = APIRouter(dependencies=[Depends(operator)])

    @guarded.post("/episodes", status_code=201)
    async def create(request: Request, body: Body) -> State:
        # The name by which this server was reached is one that works, which 0.0.0.0 is not.
        pages, wanted = origin(request.url.hostname or "", application_port), from_json(NewEpisode, body)
        return (await to_thread.run_sync(registry.start, wanted, pages, limiter=CapacityLimiter(1))).state

    @guarded.get("/episodes/{id}")
    async def read(id: str) -> State:
        return registry.with_id(id).state

    @guarded.delete("/episodes/{id}", status_code=204)
    async def delete(id: str) -> None:
        await to_thread.run_sync(registry.delete, registry.with_id(id), limiter=CapacityLimiter(1))

    @guarded.websocket("/ws")
    async def openenv(socket: WebSocket) -> None:
        await converse(socket, registry)

    api.include_router(guarded)

    @api.get("/")
    async def guide() -> Response:
        return PlainTextResponse(GUIDE)

    @api.get("/tools")
    async def tools(request: Request) -> Response:
        episode = registry.with_token(bearer(request))
        return JSONResponse(episode.tools if episode else declarations(DEFAULT_DOMAINS), headers=_HEADERS)

    @api.get("/observation")
    async def observe(episode: Own, format: Format) -> Response:
        async with episode.turn:
            return _rendered(episode.view, format)

    @api.get("/screenshot")
    async def screenshot(episode: Own) -> Response:
        picture = await to_thread.run_sync(episode.screenshot, limiter=episode.turn)
        return Response(picture, headers=_HEADERS, media_type="image/png")

    @api.post("/action")
    async def act(episode: Own, format: Format, body: Body) -> Response:
        if not body.strip():
            raise HTTPException(400, "The body is empty. Send one action, as GET / describes.")
        action = from_json(Move, body).action if body.lstrip().startswith("{") else body
        return _rendered(await to_thread.run_sync(episode.act, action, limiter=episode.turn), format)

    @api.api_route("/{path:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
    async def lost(request: Request, path: str) -> None:
        hint = "GET / tells an agent what to do."
        raise HTTPException(404, f"There is no route {request.method} /{path}. {hint}")

    return api


def _rendered(view: View, format: str) -> Response:
    if format == "text":
        return PlainTextResponse(as_text(view), headers=_HEADERS)
    return Response(view.model_dump_json(exclude_none=True), headers=_HEADERS, media_type="application/json")
