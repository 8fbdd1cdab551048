import ipaddress
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from compbench.app.server import LOOPBACK
from compbench.cli.options import Name, Seed, chosen_instance
from compbench.cli.options.listening import check_host, token_of
from compbench.cli.options.selection import Manner, Selection
from compbench.cli.output import inert, notify
from compbench.env.browser.install import find_browser
from compbench.errors import UsageError
from compbench.grading.explanation import explain
from compbench.runs.format import Job, Settings
from compbench.runs.manifests import checked_name
from compbench.runs.open_run import repeats_of
from compbench.runs.shared_run import Reservation, reserved
from compbench.serve.mcp_signals import outlive_a_kill, until_stopped
from compbench.task.registry import get_task
from compbench.task.splits import company_of
from compbench.task.task import Mode

if TYPE_CHECKING:
    from compbench.serve.schemas import State


@dataclass(frozen=True)
class _ByTools(Manner):
    mode: Annotated[Mode, Option(help="Tool calls on the records, or pages.")] = "tools"


def mcp(
    id: Annotated[str | None, Argument(metavar="ID", help="A task id, in place of a selector.")] = None,
    *,
    seed: Seed = None,
    out: Annotated[Path, Option(help="A new run folder, or this agent's earlier one.")] = Path("runs/mcp"),
    name: Name = "mcp",
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Use HTTP in place of stdio. 0 takes a free port.")
    ] = None,
    host: Annotated[
        str | None, Option(help="The name or address that clients use. By default 127.0.0.1.")
    ] = None,
    selection: Selection,
    manner: _ByTools,
) -> None:
    """Serve one episode to an MCP client, store it in a run folder, and explain it on standard error.

    With a selector such as --suite, each launch serves the next episode that has no verdict. With --port,
    the client's token is COMPBENCH_MCP_TOKEN, or else one that is made and printed.

    Example: compbench mcp l3.onboard.standard --seed 7 --mode browser --out runs/mcp
    """
    settings = manner.settings()
    wanted = _wanted(id, seed, selection, settings)
    _check_folder(out)
    if host is not None:
        _check_reachable(host, port)
    if (settings.mode, settings.browser) == ("browser", "server"):
        find_browser()
    if port is None:
        outlive_a_kill()

    from compbench.serve.mcp_launch import launched  # brings in BrowserGym, which is slow for --help
    from compbench.serve.mcp_transports import over_http, over_stdio

    with (
        reserved(out, checked_name(name), settings, wanted) as reservation,
        launched(reservation, host or LOOPBACK, lambda state: _explain(state, reservation)) as launch,
        until_stopped(),
    ):
        if port is None:
            over_stdio(launch.seat)
        else:
            token, shown = token_of("COMPBENCH_MCP_TOKEN")
            with over_http(launch.seat, token, host or LOOPBACK, port) as url:
                print(f"Until Ctrl-C, the episode is served at {url}")
                print(f"Client's token: {shown}", flush=True)
                threading.Event().wait()
    if launch.fault:
        notify(inert(f"The harness failed, so there is no score. {launch.fault}"))
        raise Exit(1)


def _wanted(
    id: str | None, seed: int | None, selection: Selection, settings: Settings
) -> list[Job] | Iterator[Job]:
    if id is None:
        if not (selection.has_selectors or selection.pack):
            raise UsageError("Name a task, or choose episodes with a selector such as --suite smoke.")
        if seed is not None:
            raise UsageError("--seed goes with a task's id. A selector takes --seeds.")
        return selection.jobs(settings)
    if selection.has_selectors:
        raise UsageError(
            "Name one task, with its --seed, or use selectors such as --task and --seeds. Not both."
        )
    task, seed = chosen_instance(id, seed, selection.pack)
    task.require(settings.mode, settings.dialogue)
    return repeats_of(task.id, seed)


def _check_folder(out: Path) -> None:
    if out.is_file() or out.suffix == ".jsonl":
        remedy = "Give one such as runs/mcp, and read its results.jsonl, or use `compbench report`."
        raise UsageError(f"--out is now a run folder, and not a file such as {out}. {remedy}")


def _check_reachable(host: str, port: int | None) -> None:
    if port is None:
        raise UsageError("--host needs --port. Without one, the episode is served over stdio.")
    check_host(host)
    everywhere = False
    with suppress(ValueError):  # it is a name
        everywhere = ipaddress.ip_address(host).is_unspecified
    if everywhere:
        raise UsageError(f"--host is the name or address that clients use, not {host}: any other is refused.")


def _explain(state: "State", reservation: Reservation) -> None:
    lines = [f"{state.task} seed {state.seed}: {state.status} at step {state.steps}."]
    if state.verdict:
        lines += explain(state.verdict, company_of(get_task(state.task), state.seed)).lines()
        lines.append(f"It is stored in {reservation.folder().resolve()}")
    print(*map(inert, lines), sep="\n", file=sys.stderr, flush=True)
