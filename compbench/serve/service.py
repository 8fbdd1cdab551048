"""The two origins that `compbench serve` listens on: the control routes, and the application."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from starlette.types import ASGIApp, Receive, Scope, Send

from compbench.app.gateway import root_of
from compbench.app.server import LOOPBACK, Server, shared_server
from compbench.serve.api import control_api
from compbench.serve.hosted import Clock
from compbench.serve.messages import State
from compbench.serve.roster import Limits, Roster

_SWEEP_SECONDS = 1.0


@dataclass(frozen=True)
class Service:
    url: str
    application_url: str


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
) -> Iterator[Service]:
    with ExitStack() as stack:
        roster = stack.enter_context(closing(Roster(limits, clock, on_end)))
        application = stack.enter_context(closing(Server(_application(roster), host, application_port)))
        api = control_api(roster, token, application.port)
        url = stack.enter_context(closing(Server(api, host, port, lasting=True))).url
        stack.callback(roster.close)  # before the sockets close, which would pass for their clients' leaving
        stack.enter_context(_sweeping(roster))
        yield Service(url, application.url)


def _application(roster: Roster) -> ASGIApp:
    gateway, _ = shared_server()

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        roster.touch(scope["path"].removeprefix(root_of("")).partition("/")[0])
        await gateway(scope, receive, send)

    return application


@contextmanager
def _sweeping(roster: Roster) -> Iterator[None]:
    """Every request sweeps too. This frees the windows of a server that nobody calls any more."""
    stopping = threading.Event()

    def sweep() -> None:
        while not stopping.wait(_SWEEP_SECONDS):
            roster.sweep()

    sweeper = threading.Thread(target=sweep, name="compbench-sweeper", daemon=True)
    sweeper.start()
    try:
        yield
    finally:
        stopping.set()
        sweeper.join()
