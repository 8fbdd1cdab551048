"""The application's port, for agents that bring their own browser. All that they do here is counted."""

from collections.abc import Callable

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.types import ASGIApp

from compbench.app.gateway import STATIC, Asked, Gateway, root_of
from compbench.app.visit import ENDED, body_of
from compbench.serve.own_browser.tally import Tally
from compbench.serve.own_browser.watched import SCRIPT, Watched
from compbench.serve.registry import Registry
from compbench.serve.requests import Body, from_json


def application_of(registry: Registry) -> ASGIApp:
    site = FastAPI(openapi_url=None, redirect_slashes=False)

    async def browse(key: str, deed: Callable[[Tally], Response | None]) -> Response:
        if not ((episode := registry.with_key(key)) and episode.state.browser == "own"):
            return ENDED
        try:
            # A request that waits for its episode must hold no thread that another episode needs.
            response = await to_thread.run_sync(episode.browse, deed, limiter=CapacityLimiter(1))
        except HTTPException as refusal:
            return ENDED if refusal.status_code == 409 else PlainTextResponse(refusal.detail, 500)
        return response or Response(status_code=204)

    @site.get("/static/app.js")
    async def script() -> Response:
        usual = STATIC["/static/app.js"]
        return Response(SCRIPT, 200, {"Cache-Control": usual.headers["Cache-Control"]}, usual.media_type)

    @site.post(root_of("{key}") + "/_watched")
    async def watched(key: str, body: Body) -> Response:
        seen = from_json(Watched, body)
        return await browse(key, lambda tally: tally.hear(seen))

    @site.api_route(root_of("{key}{path:path}"), methods=["GET", "HEAD", "POST"])
    async def page(key: str, path: str, request: Request) -> Response:
        asked = Asked(request.method, path or "/", request.scope["query_string"], await body_of(request))
        return await browse(key, lambda tally: tally.serve(asked))

    site.mount("", Gateway())  # it has no sessions, and so gives only the static files
    return site
