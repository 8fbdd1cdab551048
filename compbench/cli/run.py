import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from compbench.agents.prices import dollars
from compbench.cli.options.agent import AgentOptions
from compbench.cli.options.command import CommandOptions
from compbench.cli.options.cost import CostOptions
from compbench.cli.options.model import ModelOptions
from compbench.cli.options.selection import Manner, Selection, Timeout, timed
from compbench.cli.output import AsJson, notify, print_json, with_progress
from compbench.cli.scores import print_scores
from compbench.errors import UsageError
from compbench.runs import runner
from compbench.runs.format import Job, Result, Settings
from compbench.runs.jobs import has_shift
from compbench.runs.manifests import checked_name
from compbench.runs.results import scores_by_level
from compbench.runs.resuming import claim
from compbench.runs.spending import Spent, spent_in
from compbench.runs.workers import Attempt, local_count, local_workers


def run(
    *,
    agent: Annotated[str | None, Option(help="oracle, llm, or module:attribute for one in Python.")] = None,
    in_python: AgentOptions,
    command_line: CommandOptions,
    name: Annotated[str | None, Option(help="For --command: what reports call the agent.")] = None,
    out: Annotated[Path, Option(help="A new folder, or that of the same run, to go on with it.")],
    selection: Selection,
    manner: Manner,
    timeout: Timeout = None,
    workers: Annotated[
        int | None, Option(min=1, help="Episodes at once. By default one a core, up to 4 locally.")
    ] = None,
    ray: Annotated[str | None, Option(help="Play on this Ray cluster: auto, or HOST:PORT.")] = None,
    mistakes: Annotated[float, Option(min=0, max=1, help="For oracle: how often it slips.")] = 0,
    coordinates: Annotated[bool, Option("--coordinates", help="For oracle: no bids.")] = False,
    llm: ModelOptions,
    cost: CostOptions,
    as_json: AsJson = False,
) -> None:
    """Let an agent play episodes, and store them. Exits 1 if any got no verdict.

    Example: compbench run --agent oracle --task 'l1.*' --seeds 0-4 --out runs/first
    """
    if bool(agent) == bool(command := command_line.chosen()):
        raise UsageError("Say who plays with one of --agent and --command, such as --agent oracle.")
    if name is not None and not command:
        raise UsageError("--name is for --command. Other agents have their names.")
    player = {
        "model": llm.chosen(),
        "command": command,
        "agent_arguments": in_python.arguments(),
        "prices": cost.chosen_prices(),
        "max_cost": cost.limit(),
        "mistakes": mistakes,
        "coordinates": coordinates,
    }
    settings = manner.settings(llm.observe).model_copy(update=player)
    llm.check(settings)
    jobs = selection.jobs(settings)
    settings = timed(settings, jobs, timeout)
    agent = agent or checked_name("command" if name is None else name)
    played = _play(out, agent, settings, jobs, workers, ray, command_line.attempt(out, selection.pack))
    scores = scores_by_level(jobs, played.results)
    if as_json:
        print_json([score.model_dump() for score in scores])
    else:
        print_scores(scores)
        spent = f"The run has cost {played.spent}. " * bool(played.spent.priced)
        print(f"\n{spent}The results are in {out.resolve()}")
    if missing := sum(score.missing for score in scores):
        lack = f"{missing:,} of {len(jobs):,} episodes have no verdict"
        how = "Repeat the command"
        if played.is_stopped and settings.max_cost:
            notify(f"Stopped at --max-cost {dollars(settings.max_cost)}: the run has cost {played.spent}.")
            how += " with a higher --max-cost, or with none,"
        notify(f"The run is incomplete: {lack}. {how} to play them.")
    raise Exit(bool(missing))


@dataclass(frozen=True)
class _Played:
    results: list[Result]
    spent: Spent
    is_stopped: bool


def _play(
    out: Path,
    agent: str,
    settings: Settings,
    jobs: list[Job],
    workers: int | None,
    ray: str | None,
    attempt: Attempt | None,
) -> _Played:
    sys.path.append(str(Path.cwd()))  # where an agent's module usually is
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with claim(out, runner.plan(agent, settings, jobs)) as (folder, left):
        if len(left) < len(jobs):
            notify(f"{len(jobs) - len(left):,} of {len(jobs):,} episodes are there already.")
        if settings.max_cost and has_shift(left):
            limit = dollars(settings.max_cost)
            notify(f"A shift that alone costs {limit} is cut off, and must later be played from its start.")
        try:
            if ray is None:
                hired = local_workers(local_count(workers, len(left)), attempt=attempt)
            else:
                from compbench.runs.cluster import cluster_workers

                hired = cluster_workers(ray, agent, workers, settings.mode, attempt)
            with hired as pool:
                playing = runner.Run(folder, left, pool)
                for result in with_progress(playing, len(left), "Episodes"):
                    if result.error:
                        notify(f"{result.task} seed {result.seed}: {result.status}: {result.cause}")
        except KeyboardInterrupt:
            notify("Stopped. Finished episodes are stored: repeat the command to go on.")
            raise Exit(130) from None
        for lost in playing.unfinished:
            notify(f"{lost.task} seed {lost.seed}: not finished: {lost.error}")
        return _Played(list(folder.results()), spent_in(folder), playing.is_stopped)
