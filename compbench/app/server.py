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


class Server:
    """An ASGI application on a background thread. Port 0 asks for a free port."""

    def __init__(self, app: ASGIApp, host: str = LOOPBACK, port: int = 0) -> None:
        try:
            # The socket listens from here on, so an early request waits for the thread and is not refused.
            listener = socket.create_server((host, port))
        except OSError as error:
            raise UsageError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another.") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = listener.getsockname()[1]
        self.url = f"http://{host}:{self.port}"
        # A browser that reuses a connection just as the server drops it would show an error page.
        config = uvicorn.Config(
            app, lifespan="off", ws="none", log_config=None, access_log=False, timeout_keep_alive=86_400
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
