"""Serving the application from a thread of this process."""

import os
import socket
import threading
from functools import cache

import uvicorn
from starlette.types import ASGIApp

from compbench.app.gateway import Gateway
from compbench.errors import UsageError

LOOPBACK = "127.0.0.1"


def origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server:
    """An ASGI application on a background thread. Port 0 asks for a free port.

    `lasting` is for one with WebSockets or a lifespan, whose libraries the pages do without.
    """

    def __init__(self, app: ASGIApp, host: str = LOOPBACK, port: int = 0, lasting: bool = False) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            # The socket listens from here on, so an early request waits for the thread and is not refused.
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]
            raise UsageError(f"Cannot listen on {origin(host, port)}: {cause}. Choose another.") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = listener.getsockname()[1]
        self.url = origin(host, self.port)
        config = uvicorn.Config(
            app,
            lifespan="on" if lasting else "off",
            ws="websockets-sansio" if lasting else "none",
            # A trainer that is busy generating answers no ping. The idle timeout frees what a dead one held.
            ws_ping_interval=None,
            log_config=None,
            access_log=False,
            # A browser that reuses a connection just as the server drops it would show an error page.
            timeout_keep_alive=86_400,
            # A client that never finishes its request should not keep the server from closing.
            timeout_graceful_shutdown=3,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._uvicorn.should_exit = True
        self._thread.join()


_starting = threading.Lock()


def shared_server() -> tuple[Gateway, Server]:
    """The server that all episodes of this process share. A forked child gets one of its own."""
    with _starting:
        return _server_of(os.getpid())


@cache
def _server_of(pid: int) -> tuple[Gateway, Server]:
    gateway = Gateway()
    return gateway, Server(gateway)
