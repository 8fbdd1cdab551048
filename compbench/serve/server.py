"""The two origins that `compbench serve` listens on: the control routes, and the application."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Annotated

from anyio import to_thread
from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse

from compbench.app.server import LOOPBACK, Server
from compbench.env.tools.calls import declarations
from compbench.serve.application import application_of
from compbench.serve.episode import RemoteEpisode
from compbench.serve.mcp import Seat
from compbench.serve.mcp_transports import METHODS, PATH, Endpoint
from compbench.serve.operator import Operator, operator_routes
from compbench.serve.plain_text import GUIDE, as_text
from compbench.serve.registry import Registry
from compbench.serve.requests import Body, bearer, from_json, unauthorised
from compbench.serve.schemas import Move, View
from compbench.world.domains import DEFAULT_DOMAINS

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@contextmanager
def serving(
    registry: Registry,
    operator: Operator | None,
    *,
    host: str = LOOPBACK,
    port: int = 0,
    application_port: int = 0,
) -> Iterator[tuple[str, str]]:
    """Gives the URLs of the API and of the application. With no operator, only an agent has routes."""
    stopping = threading.Event()

    def sweep() -> None:
        """Every request sweeps too. This frees the windows of a server that nobody calls any more."""
        while not stopping.wait(registry.limits.sweep_seconds):
            registry.sweep()

    with closing(registry), ExitStack() as stack:
        pages = stack.enter_context(closing(Server(application_of(registry), host, application_port)))
        api = _control_api(registry, operator, host, pages.port)
        url = stack.enter_context(closing(Server(api, host, port, lasting=True))).url
        stack.callback(registry.close)  # first, or a closed socket would count as its client's leaving
        (sweeper := threading.Thread(target=sweep, name="compbench-sweeper", daemon=True)).start()
        stack.callback(sweeper.join)
        stack.callback(stopping.set)
        yield url, pages.url


def _control_api(registry: Registry, operator: Operator | None, host: str, application_port: int) -> FastAPI:
    """The operator's token opens one group of routes, and an episode's token the other."""
    mcp = Endpoint(host, any_name=True)
    # With no schema there is no Swagger page, which would load its scripts from elsewhere.
    api = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        dependencies=[Depends(registry.sweep)],
        lifespan=mcp.lifespan,
    )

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
    if operator:
        api.include_router(operator_routes(operator, registry, application_port))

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
        move = from_json(Move, body) if body.lstrip().startswith("{") else Move(action=body)
        return _rendered(await to_thread.run_sync(episode.act, *move.taken, limiter=episode.turn), format)

    @api.api_route(PATH, methods=METHODS)
    async def by_mcp(request: Request, episode: Own) -> Response:
        return mcp.answer(request, Seat.at(episode))

    @api.api_route("/{path:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
    async def lost(request: Request, path: str) -> None:
        hint = "GET / tells an agent what to do."
        raise HTTPException(404, f"There is no route {request.method} /{path}. {hint}")

    return api


def _rendered(view: View, format: str) -> Response:
    if format == "text":
        return PlainTextResponse(as_text(view), headers=_HEADERS)
    return Response(view.model_dump_json(exclude_none=True), headers=_HEADERS, media_type="application/json")
