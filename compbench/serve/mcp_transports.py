"""How MCP's messages travel: over standard input and output, or by streamable HTTP."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, closing, contextmanager

import anyio
from fastapi import FastAPI, Request, Response
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp, Receive, Scope, Send

from compbench.app.server import Server, origin
from compbench.serve.mcp import Context, Seat, mcp_server
from compbench.serve.requests import MAX_BODY, has_token, unauthorised

PATH, METHODS = "/mcp", ["POST", "GET", "DELETE"]


def over_stdio(seat: Seat) -> None:
    """Returns when the client leaves."""
    server, left = mcp_server(lambda _: seat), Future[None]()

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    def run() -> None:
        try:
            left.set_result(anyio.run(serve))
        except BaseException as fault:  # noqa: BLE001
            left.set_exception(fault)

    # The SDK's read of standard input cannot be cancelled, so on this thread it would outlast a signal.
    threading.Thread(target=run, daemon=True).start()
    left.result()


class Endpoint:
    """It keeps no sessions: its route checks each request's token, and says which seat that opens.

    A page that rebinds its own name to this address has no token, and its `Origin` is refused too.
    `any_name` is for a server that cannot know the names by which its clients reach it.
    """

    def __init__(self, host: str, any_name: bool) -> None:
        origins = [origin(name, 0).rpartition(":")[0] for name in (host, "localhost", "127.0.0.1", "::1")]
        origins += [f"{each}:*" for each in origins]
        hosts = [each.removeprefix("http://") for each in origins]
        self._transport = StreamableHTTPSessionManager(
            mcp_server(_seat_of),
            json_response=True,
            stateless=True,
            security_settings=TransportSecuritySettings(
                allowed_hosts=hosts, allowed_origins=origins, validate_host=not any_name
            ),
            max_request_body_size=MAX_BODY,
        )

    def lifespan(self, _: FastAPI) -> AbstractAsyncContextManager[None]:
        return self._transport.run()

    def answer(self, request: Request, seat: Seat) -> Response:
        request.state.seat = seat
        return _HandedOver(self._transport.handle_request)


def _seat_of(context: Context) -> Seat:
    assert context.request
    seat: Seat = context.request.state.seat
    return seat


class _HandedOver(Response):
    def __init__(self, to: ASGIApp) -> None:
        super().__init__()
        self._to = to

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._to(scope, receive, send)


@contextmanager
def over_http(seat: Seat, token: str, host: str, port: int) -> Iterator[str]:
    """Gives the URL."""
    endpoint = Endpoint(host, any_name=False)
    api = FastAPI(openapi_url=None, lifespan=endpoint.lifespan)

    @api.api_route(PATH, methods=METHODS)
    async def mcp(request: Request) -> Response:
        # The SDK's own check of tokens is for OAuth, and would send clients to an authorisation server.
        if not has_token(request, token):
            raise unauthorised("the token of `compbench mcp`")
        return endpoint.answer(request, seat)

    with closing(Server(api, host, port, lasting=True)) as listener:
        yield listener.url + PATH
