"""One episode of tool mode, for a client of the Model Context Protocol."""

import json
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from importlib.metadata import version

import anyio
from fastapi import HTTPException, Request
from fastapi.exception_handlers import http_exception_handler
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp, Receive, Scope, Send

from compbench.app.server import Server as Listener
from compbench.app.server import origin
from compbench.env.tools.calls import spell_call
from compbench.serve.episode import RemoteEpisode
from compbench.serve.requests import MAX_BODY, has_token, unauthorised
from compbench.task.move import Move

_PROMPT = types.Prompt(name="goal", description="The request that you are to carry out with the tools.")


def mcp_server(episode: RemoteEpisode) -> Server[object]:
    """The SDK's low-level server leaves schemas and the checking of arguments to the environment."""
    goal = episode.view.goal or ""
    tools = [
        types.Tool(name=each["name"], description=each["description"], input_schema=each["parameters"])
        for each in (declaration["function"] for declaration in episode.tools)
    ]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        action = spell_call(call.name, call.arguments or {})
        try:
            view = await anyio.to_thread.run_sync(episode.act, Move(action), limiter=episode.turn)
            text, failed = view.result or json.dumps({"status": view.status}), bool(view.last_action_error)
        except HTTPException as refusal:
            # A result with isError tells a model that the mistake was its own.
            if episode.state.status == "error":
                raise MCPError(types.INTERNAL_ERROR, refusal.detail) from None
            text, failed = json.dumps({"error": refusal.detail}), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_PROMPT])

    async def get_prompt(_: object, wanted: types.GetPromptRequestParams) -> types.GetPromptResult:
        if wanted.name != _PROMPT.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {_PROMPT.name!r}.")
        message = types.PromptMessage(role="user", content=types.TextContent(text=goal))
        return types.GetPromptResult(messages=[message])

    return Server(
        "compbench",
        version=version("compbench"),
        instructions=goal,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


def over_stdio(server: Server[object]) -> None:
    """Returns when the client leaves."""
    left = Future[None]()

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


@contextmanager
def over_http(server: Server[object], token: str, host: str, port: int) -> Iterator[str]:
    """Gives the URL. A page that rebinds its own name to this address sends that name, and is refused."""
    origins = [origin(name, 0).rpartition(":")[0] for name in (host, "localhost", "127.0.0.1", "::1")]
    origins += [f"{each}:*" for each in origins]
    hosts = [each.removeprefix("http://") for each in origins]
    guard = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
    app = server.streamable_http_app(
        json_response=True, stateless_http=True, transport_security=guard, max_request_body_size=MAX_BODY
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        """The SDK's own check of tokens is for OAuth, and would send clients to an authorisation server."""
        handler: ASGIApp = app
        if scope["type"] == "http" and not has_token(request := Request(scope), token):
            handler = await http_exception_handler(request, unauthorised("the token of `compbench mcp`"))
        await handler(scope, receive, send)

    with closing(Listener(guarded, host, port, lasting=True)) as listener:
        yield f"{listener.url}/mcp"
