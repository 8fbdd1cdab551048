"""The commands that make Harbor's tasks, serve one, and make a run folder of a job."""

import signal
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from compbench.cli.options.groups import with_groups
from compbench.cli.options.listening import check_host
from compbench.cli.options.selection import Manner, Selection, Timeout, timed
from compbench.cli.output import notify, with_progress
from compbench.cli.scores import print_scores
from compbench.grading.verdict import Reward
from compbench.harnesses.harbor import collect as collecting
from compbench.harnesses.harbor import export as exporting
from compbench.harnesses.harbor.format import PORT, ExportedEpisode
from compbench.runs.results import scores_by_level

harbor = Typer(
    help="Export episodes as Harbor's tasks, and collect a job's results.",
    epilog="Example: compbench harbor export --suite smoke --mode tools --out harbor/smoke",
)


@harbor.command()
@with_groups
def export(
    *,
    out: Annotated[Path, Option(help="A new folder, which gets a folder for each task.")],
    selection: Selection,
    manner: Manner,
    timeout: Timeout = None,
    reward: Annotated[Reward, Option(help="1 for a pass and otherwise 0, or the progress.")] = "success",
    mcp: Annotated[bool, Option(help="Name an MCP server. Harbor then refuses agents with no MCP.")] = True,
    workers: Annotated[
        int | None, Option(min=1, help="Episodes that the oracle plays at once. By default up to 4.")
    ] = None,
) -> None:
    """Write each episode as a task of Harbor's, with the oracle's actions as its solution.

    Example: compbench harbor export --suite smoke --mode tools --out harbor/smoke
    """
    jobs = selection.jobs(settings := manner.settings())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    written = exporting.export(jobs, timed(settings, jobs, timeout), out, reward, mcp, workers)
    with closing(written):
        count = sum(1 for _ in with_progress(written, len(jobs), "Tasks"))
    print(f"{count:,} task{'s are' if count > 1 else ' is'} in {out.resolve()}")


@harbor.command()
def collect(
    job: Annotated[Path, Argument(metavar="JOB", help="The folder that `harbor run` wrote.")],
    out: Annotated[Path, Option(help="A new run folder.")],
    tasks: Annotated[Path | None, Option(help="The export. By default, where the job says it is.")] = None,
) -> None:
    """Make a run folder of a job. Exits 1 if any trial has no verdict.

    Example: compbench harbor collect jobs/first --out runs/harbor
    """
    missing = 0
    for folder in collecting.collect(job, out, tasks, notify):
        for row in (rows := list(folder.results())):
            if row.error:
                notify(f"{row.task} seed {row.seed}: {row.status}: {row.cause}")
        print_scores(scores := scores_by_level(folder.manifest.jobs, rows))
        print(f"\nThe results of {folder.manifest.agent} are in {folder.path.resolve()}")
        missing += sum(score.missing for score in scores)
    if missing:
        notify(f"The run is incomplete. Trials with no verdict: {missing:,}. See `harbor job resume --help`.")
    raise Exit(bool(missing))


@harbor.command()
def sidecar(
    episode: Annotated[Path, Argument(metavar="FILE", help="A task's episode.json.")],
    out: Annotated[Path, Option(help="A new folder. Reading the pipe `end` in it ends the episode.")],
    host: Annotated[str, Option(help="The address to listen on. No token is asked for.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = PORT,
) -> None:
    """Serve a task's episode until Ctrl-C. The task's own image runs this.

    Example: compbench harbor sidecar episode.json --out trial
    """
    exported = ExportedEpisode.read(episode, "Name a file that `compbench harbor export` wrote.")
    check_host(host)

    from compbench.harnesses.harbor.sidecar import end_when_asked, sidecar  # BrowserGym is slow for --help

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), sidecar(exported, out, host, port) as (url, playing):
        print(f"The episode is served at {url}", flush=True)
        end_when_asked(playing, out)
