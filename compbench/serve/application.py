"""The application's port, for agents that bring their own browser."""

from starlette.types import ASGIApp, Receive, Scope, Send

from compbench.app.gateway import root_of
from compbench.app.server import shared_server
from compbench.serve.registry import Registry


def application_of(registry: Registry) -> ASGIApp:
    gateway, _ = shared_server()

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        registry.with_key(scope["path"].removeprefix(root_of("")).partition("/")[0])
        await gateway(scope, receive, send)

    return application
