import ipaddress
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from compbench.cli.listening import check_host, token_of
from compbench.cli.options import Dialogue, Pack, Seed, TaskId, chosen_instance
from compbench.cli.output import inert
from compbench.errors import UsageError
from compbench.grading.explanation import explain
from compbench.runs.booking import Booking
from compbench.runs.files import writing
from compbench.runs.format import Job
from compbench.task.registry import get_task
from compbench.task.splits import company_of

if TYPE_CHECKING:
    from compbench.serve.schemas import State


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
    episode = RemoteEpisode(
        Booking(wanted.settings, Job(task=id, seed=seed), lambda _: None),
        on_end=lambda ended: _report(ended.state, out),
    )
    server = mcp_server(episode)
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if port is None:
            over_stdio(server)
        else:
            token, shown = token_of("COMPBENCH_MCP_TOKEN")
            with over_http(server, token, host or "127.0.0.1", port) as url:
                print(f"Until Ctrl-C, the episode is served at {url}")
                print(f"Client's token: {shown}", flush=True)
                threading.Event().wait()
    # A client that has closed standard input soon sends a signal too, which must not cost the verdict.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    episode.abandon()
    raise Exit(0 if episode.state.verdict else 1)


def _check_reachable(host: str, port: int | None) -> None:
    if port is None:
        raise UsageError("--host needs --port. Without one, the episode is served over stdio.")
    check_host(host)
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
        for_http = {"id", "token", "repeat", "mode", "observe", "browser", "application_url"}
        _append(out, state.model_dump_json(exclude=for_http) + "\n")
    lines = [f"{state.task} seed {state.seed}: {state.status} at step {state.steps}."]
    if state.verdict:
        lines += explain(state.verdict, company_of(get_task(state.task), state.seed)).lines()
    else:
        lines.append(f"The harness failed, so there is no score. {state.error}")
    print(*map(inert, lines), sep="\n", file=sys.stderr, flush=True)
