import os
import re
import secrets
import signal
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from compbench.cli.options import Pack, check_host, mounted
from compbench.errors import UsageError

if TYPE_CHECKING:
    from compbench.serve.schemas import State


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The API's port. 0 takes a free one.")] = 8800,
    host: Annotated[str, typer.Option(help="The address that both ports listen on.")] = "127.0.0.1",
    app_port: Annotated[
        int, typer.Option(min=0, max=65535, help="The application's port. 0 takes a free one.")
    ] = 0,
    max_episodes: Annotated[int, typer.Option(min=1, help="Episodes running at once.")] = 32,
    idle_timeout: Annotated[int, typer.Option(min=1, help="Seconds until an idle episode expires.")] = 900,
    pack: Pack = None,
) -> None:
    """Serve episodes over HTTP and OpenEnv's WebSocket, until Ctrl-C.

    The operator's token is COMPBENCH_TOKEN, or else one that is made and printed.

    Example: compbench serve --port 8800
    """
    mounted(pack)
    token, shown = token_of("COMPBENCH_TOKEN")
    check_host(host)
    if port and port == app_port:
        raise UsageError("--port and --app-port must differ, so that the application cannot reach the API.")

    from compbench.serve.registry import Limits  # brings in BrowserGym, which --help should not wait for
    from compbench.serve.server import serving

    limits = Limits(max_episodes, idle_timeout)
    with (
        suppress(KeyboardInterrupt),
        serving(token, limits, _report, host=host, port=port, application_port=app_port) as urls,
    ):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        print(f"API:              {urls[0]}")
        print(f"Application:      {urls[1]}")
        print(f"Operator's token: {shown}", flush=True)
        threading.Event().wait()


def token_of(variable: str) -> tuple[str, str]:
    """The token, and what to print of it. Only one that is made here is printed."""
    if not (chosen := os.environ.get(variable)):
        return (made := secrets.token_urlsafe(24)), made
    if not re.fullmatch(r"[!-~]+", chosen):
        raise UsageError(f"{variable} goes in a header, so it must be printable ASCII with no spaces.")
    return chosen, f"that of {variable}"


def _report(state: "State") -> None:
    score = "no score" if state.verdict is None else "passed" if state.verdict.success else "failed"
    print(f"{state.id}  {state.task} seed {state.seed}: {state.status}, {score}", file=sys.stderr)
