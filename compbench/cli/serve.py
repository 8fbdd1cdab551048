"""The commands that serve episodes to an agent in another program."""

import ipaddress
import os
import re
import secrets
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from compbench.cli.options import Dialogue, Pack, Seed, TaskId, chosen_instance, mounted
from compbench.cli.output import inert, notify
from compbench.errors import UsageError
from compbench.grading.explanation import explain
from compbench.runs.files import writing
from compbench.task.registry import get_task
from compbench.task.splits import company_of

if TYPE_CHECKING:
    from compbench.serve.schemas import State


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="The API's port. 0 takes a free one.")] = 8800,
    host: Annotated[str, Option(help="The address that both ports listen on.")] = "127.0.0.1",
    app_port: Annotated[
        int, Option(min=0, max=65535, help="The application's port. 0 takes a free one.")
    ] = 0,
    max_episodes: Annotated[int, Option(min=1, help="Episodes running at once.")] = 32,
    idle_timeout: Annotated[int, Option(min=1, help="Seconds until an idle episode expires.")] = 900,
    pack: Pack = None,
) -> None:
    """Serve episodes over HTTP and OpenEnv's WebSocket, until Ctrl-C.

    The operator's token is COMPBENCH_TOKEN, or else one that is made and printed.

    Example: compbench serve --port 8800
    """
    mounted(pack)
    token, shown = _token_of("COMPBENCH_TOKEN")
    _check_host(host)
    if port and port == app_port:
        raise UsageError("--port and --app-port must differ, so that the application cannot reach the API.")

    from compbench.serve.registry import Limits  # brings in BrowserGym, which --help should not wait for
    from compbench.serve.server import serving

    limits = Limits(max_episodes, idle_timeout)
    server = serving(token, limits, _log, host=host, port=port, application_port=app_port)
    with suppress(KeyboardInterrupt), server as urls:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        print(f"API:              {urls[0]}")
        print(f"Application:      {urls[1]}")
        print(f"Operator's token: {shown}", flush=True)
        threading.Event().wait()


def _token_of(variable: str) -> tuple[str, str]:
    """The token, and what to print of it. Only one that is made here is printed."""
    if not (chosen := os.environ.get(variable)):
        return (made := secrets.token_urlsafe(24)), made
    if not re.fullmatch(r"[!-~]+", chosen):
        raise UsageError(f"{variable} goes in a header, so it must be printable ASCII with no spaces.")
    return chosen, f"that of {variable}"


def _log(state: "State") -> None:
    score = "no score" if state.verdict is None else "passed" if state.verdict.success else "failed"
    notify(f"{state.id}  {state.task} seed {state.seed}: {state.status}, {score}")


def mcp(
    id: TaskId,
    seed: Seed = None,
    pack: Pack = None,
    dialogue: Dialogue = False,
    max_steps: Annotated[
        int | None,
        Option(min=1, max=1_000_000, help="The most calls. By level, 50, 150 or 200, or from a shift's par."),
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Use HTTP in place of stdio. 0 takes a free port.")
    ] = None,
    host: Annotated[
        str | None, Option(help="The name or address that clients use. By default 127.0.0.1.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Append the verdict to this file, as a line of JSON.")
    ] = None,
) -> None:
    """Serve one episode of tool mode to an MCP client, and explain the verdict on standard error.

    With --port, the client's token is COMPBENCH_MCP_TOKEN, or else one that is made and printed.

    Example: compbench mcp l3.onboard.standard --seed 7 --out verdicts.jsonl
    """
    task, seed = chosen_instance(id, seed, pack)
    task.require("tools", dialogue)
    if host is not None:
        _check_reachable(host, port)
    if out:
        _append(out, "")

    from compbench.serve.episode import RemoteEpisode  # brings in BrowserGym, which is slow for --help
    from compbench.serve.mcp import mcp_server, over_http, over_stdio
    from compbench.serve.schemas import NewEpisode

    wanted = NewEpisode(task=id, seed=seed, mode="tools", dialogue=dialogue, max_steps=max_steps)
    episode = RemoteEpisode(wanted, "", time.monotonic, lambda ended: _report(ended.state, out))
    server = mcp_server(episode)
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if port is None:
            over_stdio(server)
        else:
            token, shown = _token_of("COMPBENCH_MCP_TOKEN")
            with over_http(server, token, host or "127.0.0.1", port) as url:
                print(f"Until Ctrl-C, the episode is served at {url}")
                print(f"Client's token: {shown}", flush=True)
                threading.Event().wait()
    # A client that has closed standard input soon sends a signal too, which must not cost the verdict.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    episode.abandon()
    raise Exit(0 if episode.state.verdict else 1)


def _check_host(host: str) -> None:
    if not re.fullmatch(r"[\w.:%-]+", host, re.ASCII):
        raise UsageError(f"--host is a name or an address, such as 127.0.0.1, not {host!r}.")


def _check_reachable(host: str, port: int | None) -> None:
    if port is None:
        raise UsageError("--host needs --port. Without one, the episode is served over stdio.")
    _check_host(host)
    everywhere = False
    with suppress(ValueError):  # it is a name
        everywhere = ipaddress.ip_address(host).is_unspecified
    if everywhere:
        raise UsageError(f"--host is the name or address that clients use, not {host}: any other is refused.")


def _append(file: Path, text: str) -> None:
    with writing(file, remedy=""), file.open("a", encoding="utf-8") as stream:
        stream.write(text)


def _report(state: "State", out: Path | None) -> None:
    # The file comes first, since a client that has left may have closed standard error.
    if out:
        for_http = {"id", "token", "mode", "observe", "browser", "application_url"}
        _append(out, state.model_dump_json(exclude=for_http) + "\n")
    lines = [f"{state.task} seed {state.seed}: {state.status} at step {state.steps}."]
    if state.verdict:
        lines += explain(state.verdict, company_of(get_task(state.task), state.seed)).lines()
    else:
        lines.append(f"The harness failed, so there is no score. {state.error}")
    print(*map(inert, lines), sep="\n", file=sys.stderr, flush=True)
