import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from compbench.agents.prices import Prices
from compbench.cli.options import Name, mounted, new_folder
from compbench.cli.options.cost import GivenPrices
from compbench.cli.options.listening import check_host, token_of
from compbench.cli.options.selection import Manner, Selection
from compbench.cli.output import notify
from compbench.cli.scores import print_scores
from compbench.errors import UsageError
from compbench.runs.files import LOCK
from compbench.runs.manifests import checked_name
from compbench.runs.open_run import OpenRun, open_run
from compbench.runs.planned_run import PlannedRun, planned_run
from compbench.runs.results import scores_by_level

if TYPE_CHECKING:
    from compbench.serve.schemas import State

_OUT = "A new run folder, or this agent's earlier one. By default a new one in runs/."


def serve(
    *,
    out: Annotated[Path | None, Option(help=_OUT)] = None,
    name: Name = "served",
    port: Annotated[int, Option(min=0, max=65535, help="The API's port. 0 takes a free one.")] = 8800,
    host: Annotated[str, Option(help="The address that both ports listen on.")] = "127.0.0.1",
    app_port: Annotated[
        int, Option(min=0, max=65535, help="The application's port. 0 takes a free one.")
    ] = 0,
    max_episodes: Annotated[int, Option(min=1, help="Episodes running at once.")] = 32,
    idle_timeout: Annotated[int, Option(min=1, help="Seconds until an idle episode expires.")] = 900,
    selection: Selection,
    manner: Manner,
    cost: GivenPrices,
) -> None:
    """Serve episodes over HTTP, MCP and OpenEnv's WebSocket until Ctrl-C, and store them in a run folder.

    The operator's token is COMPBENCH_TOKEN, or else one that is made and printed. With a selector such as
    --suite, clients ask for the next episode. Without one, they name each.

    Example: compbench serve --suite smoke --out runs/served
    """
    token, shown = token_of("COMPBENCH_TOKEN")
    check_host(host)
    prices = cost.chosen_prices()
    if port and port == app_port:
        raise UsageError("--port and --app-port must differ, so that the application cannot reach the API.")

    from compbench.serve.operator import Operator  # brings in BrowserGym, which --help should not wait for
    from compbench.serve.registry import Limits, Registry
    from compbench.serve.server import serving

    with _given_or_new(out) as out, _run(out, checked_name(name), selection, manner, prices) as run:
        registry = Registry(Limits(max_episodes, idle_timeout), on_end=lambda state: _log(state, run))
        operator = Operator(token, run)
        server = serving(registry, operator, host=host, port=port, application_port=app_port)
        with suppress(KeyboardInterrupt), server as urls:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            print(f"API:              {urls[0]}")
            print(f"Application:      {urls[1]}")
            print(f"Operator's token: {shown}")
            print(f"Run folder:       {out.resolve()}", flush=True)
            threading.Event().wait()
        for folder in run.folders():
            print()
            print_scores(scores_by_level(folder.manifest.jobs, list(folder.results())))
            print(f"\nThe results are in {folder.path.resolve()}")


@contextmanager
def _given_or_new(out: Path | None) -> Iterator[Path]:
    """A default folder that never came to hold a run is removed."""
    folder = out or new_folder("served")
    try:
        yield folder
    finally:
        if not out and list(folder.glob("*")) == [folder / LOCK]:
            shutil.rmtree(folder)


def _run(
    out: Path, name: str, selection: Selection, manner: Manner, prices: Prices | None
) -> AbstractContextManager[OpenRun | PlannedRun]:
    if selection.has_selectors:
        settings = manner.settings().model_copy(update={"prices": prices})
        return planned_run(out, name, settings, selection.jobs(settings))
    if manner != Manner():
        raise UsageError("With no selector, such as --suite, each episode has its own mode and options.")
    mounted(selection.pack)
    return open_run(out, name, prices)


def _log(state: "State", run: OpenRun | PlannedRun) -> None:
    score = "no score" if state.verdict is None else "passed" if state.verdict.success else "failed"
    left = f"  ({len(run.missing):,} to go)" if isinstance(run, PlannedRun) else ""
    notify(f"{state.id}  {state.task} seed {state.seed}: {state.status}, {score}{left}")
