"""A server with WebSockets and a lifespan, which the application's own server does without."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from compbench.app.server import origin
from compbench.errors import UsageError


@contextmanager
def listening(app: ASGIApp, host: str, port: int) -> Iterator[str]:
    """Serves from a background thread, and gives the origin. Port 0 asks for a free port."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise UsageError(f"Cannot listen on {origin(host, port)}: {cause}. Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = origin(host, listener.getsockname()[1])
    config = uvicorn.Config(
        app,
        lifespan="on",
        ws="websockets-sansio",
        # A trainer that is busy generating answers no ping. The idle timeout frees what a dead one held.
        ws_ping_interval=None,
        log_config=None,
        access_log=False,
        timeout_keep_alive=86_400,
        timeout_graceful_shutdown=3,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield url
    finally:
        server.should_exit = True
        thread.join()
