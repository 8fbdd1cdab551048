"""The two origins that `compbench serve` listens on: the control routes, and the application."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from starlette.types import Receive, Scope, Send

from compbench.app.gateway import root_of
from compbench.app.server import LOOPBACK, Server, shared_server
from compbench.serve.api import control_api
from compbench.serve.episode import Clock
from compbench.serve.registry import Limits, Registry
from compbench.serve.schemas import State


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
        api = control_api(registry, token, pages.port)
        url = stack.enter_context(closing(Server(api, host, port, lasting=True))).url
        stack.callback(registry.close)  # first, or a closed socket would count as its client's leaving
        (sweeper := threading.Thread(target=sweep, name="compbench-sweeper", daemon=True)).start()
        stack.callback(sweeper.join)
        stack.callback(stopping.set)
        yield url, pages.url
