import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from compbench.agents.model import KEY, REPLY_SECONDS, REPLY_TOKENS, REQUESTER_KEY, Model, default_budget
from compbench.cli.options import Compact, Dialogue, Pack, PromptTokens, checked_url, mounted
from compbench.cli.output import AsJson, notify, print_json, print_table, with_progress
from compbench.env.browser import Observe
from compbench.errors import UsageError
from compbench.runs import runner
from compbench.runs.format import TIME_LIMIT, TIME_PER_PAR, Job, Result, Settings
from compbench.runs.jobs import among, choose_jobs, draw_jobs, jobs_of, playable
from compbench.runs.results import LevelScore, scores_by_level
from compbench.runs.resuming import claim
from compbench.runs.workers import local_count, local_workers
from compbench.task.registry import get_task
from compbench.task.splits import Split
from compbench.task.task import Mode
from compbench.task.version import BENCHMARK_VERSION
from compbench.train.pool import Pool

_YEAR = 365 * 24 * 3600
_TIMEOUT = (
    f"For your own agent: its seconds for an episode. By default {TIME_LIMIT}, "
    f"and {TIME_PER_PAR} more for each step of a shift's par."
)
_HEADINGS = ("Level", "Episodes", "Passed", "Success", "Progress", "Steps", "Crashes", "Missing")


def run(
    agent: Annotated[str, Option(help="oracle, llm, or module:attribute for a BrowserGym agent.")],
    out: Annotated[Path, Option(help="A new folder, or that of the same run, to go on with it.")],
    suite: Annotated[str | None, Option(help="A named set of instances, such as smoke.")] = None,
    task: Annotated[list[str] | None, Option(help="A task id or glob. May be repeated.")] = None,
    instances: Annotated[Path | None, Option(help="A CSV file with the columns task and seed.")] = None,
    pool: Annotated[Path | None, Option(help="A file that `compbench pool` wrote.")] = None,
    pack: Pack = None,
    seeds: Annotated[str | None, Option(help="Such as 0-4,9. By default the suite's, or 0.")] = None,
    split: Annotated[Split | None, Option(help="Draw --episodes instances from this split.")] = None,
    episodes: Annotated[int | None, Option(min=1, help="How many, balanced over families.")] = None,
    repeats: Annotated[int, Option(min=1, help="How often each instance is played.")] = 1,
    mode: Annotated[Mode, Option(help="Pages, or tool calls on the same records.")] = "browser",
    dialogue: Dialogue = False,
    requester_model: Annotated[str | None, Option(help="A model to play the requester.")] = None,
    requester_url: Annotated[str | None, Option(help=f"Its server. The key is {REQUESTER_KEY}.")] = None,
    observe: Annotated[Observe | None, Option(help="By default text for llm, and otherwise full.")] = None,
    max_steps: Annotated[
        int | None, Option(min=1, help="By default 50, 150 or 200 by level. A shift's grows with its par.")
    ] = None,
    timeout: Annotated[int | None, Option(min=1, max=_YEAR, help=_TIMEOUT)] = None,
    give_protocol: Annotated[bool, Option("--give-protocol", help="Put it in L3 goals.")] = False,
    workers: Annotated[
        int | None, Option(min=1, help="Episodes at once. By default one a core, up to 4 locally.")
    ] = None,
    ray: Annotated[str | None, Option(help="Play on this Ray cluster: auto, or HOST:PORT.")] = None,
    mistakes: Annotated[float, Option(min=0, max=1, help="For oracle: how often it slips.")] = 0,
    coordinates: Annotated[bool, Option("--coordinates", help="For oracle: no bids.")] = False,
    model: Annotated[str | None, Option(help="For llm: the model's name on its server.")] = None,
    base_url: Annotated[str | None, Option(help=f"For llm: the server. The key is {KEY}.")] = None,
    compact: Compact = False,
    prompt_tokens: PromptTokens = None,
    reply_tokens: Annotated[int, Option(min=1, help="For llm: the most in a reply.")] = REPLY_TOKENS,
    temperature: Annotated[
        float | None, Option(min=0, max=2, help="For llm: by default the server's.")
    ] = None,
    model_timeout: Annotated[
        int | None,
        Option(min=1, max=_YEAR, help=f"For llm: seconds for a reply. By default {REPLY_SECONDS}."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let an agent play episodes, and store them. Exits 1 if any got no verdict.

    Example: compbench run --agent oracle --task 'l1.*' --seeds 0-4 --out runs/first
    """
    served = None
    if model and base_url:
        served = Model(
            name=model,
            base_url=checked_url(base_url),
            prompt_tokens=prompt_tokens or default_budget(compact),
            reply_tokens=reply_tokens,
            temperature=temperature,
            timeout=model_timeout or REPLY_SECONDS,
            compact=compact,
        )
    elif model or base_url or compact or prompt_tokens or model_timeout or temperature is not None:
        raise UsageError("--model and --base-url go together, with --agent llm. So do the options for llm.")
    requester = None
    if requester_model and requester_url:
        url = checked_url(requester_url, "--requester-url", REQUESTER_KEY)
        requester = Model(name=requester_model, base_url=url, part="requester")
    elif requester_model or requester_url:
        raise UsageError("--requester-model and --requester-url go together.")
    settings = Settings(
        mode=mode,
        observe=observe or ("text" if served or mode == "tools" else "full"),
        dialogue=dialogue,
        requester=requester,
        max_steps=max_steps,
        timeout=timeout or TIME_LIMIT,
        give_protocol=give_protocol,
        model=served,
        mistakes=mistakes,
        coordinates=coordinates,
    )
    if pack:
        if suite or instances or pool or seeds or split or episodes:
            raise UsageError("--pack has the tasks and the seeds. Only --task can narrow them.")
        jobs = jobs_of(((each.id, each.seed) for each in among(mounted(pack), task or [])), repeats)
    elif pool:
        if suite or task or instances or seeds or split or episodes:
            raise UsageError("--pool has the tasks and the seeds. Leave out the other ways to choose them.")
        jobs = _that_fit(jobs_of(_pooled(pool, settings), repeats), settings)
    elif not (split or episodes):
        jobs = _that_fit(choose_jobs(suite, task or [], seeds, instances, repeats), settings)
    elif split and episodes and not (suite or instances):
        jobs = draw_jobs(split, episodes, task or [], seeds, repeats, settings)
    else:
        raise UsageError("--split and --episodes go together, in place of --suite and --instances.")
    if timeout is None and any(get_task(id).role for id in {job.task for job in jobs}):
        settings = settings.model_copy(update={"timeout_per_par": float(TIME_PER_PAR)})
    scores = scores_by_level(jobs, _play(out, agent, settings, jobs, workers, ray))
    if as_json:
        print_json([score.model_dump() for score in scores])
    else:
        print_table(_HEADINGS, map(_row, scores))
        print(f"\nThe results are in {out.resolve()}")
    if missing := sum(score.missing for score in scores):
        lack = f"{missing:,} of {len(jobs):,} episodes have no verdict"
        notify(f"The run is incomplete: {lack}. Repeat the command to play them.")
    raise Exit(bool(missing))


def _pooled(file: Path, settings: Settings) -> list[tuple[str, int]]:
    pool = Pool.read(file)
    if (pool.mode, pool.dialogue) != (settings.mode, settings.dialogue):
        manner = f"--mode {pool.mode}{' --dialogue' * pool.dialogue}"
        notify(f"{file} was probed with {manner}, and this run is played otherwise.")
    if pool.benchmark_version != BENCHMARK_VERSION:
        notify(f"{file} was probed on another benchmark version, so its instances may differ.")
    return [(member.task, member.seed) for member in pool.members]


def _that_fit(jobs: list[Job], settings: Settings) -> list[Job]:
    chosen = {job.task for job in jobs}
    fitting = set(playable(sorted(chosen), settings))
    if others := sorted(chosen - fitting):
        notify(f"Left out, as they cannot be played in this mode: {', '.join(others)}.")
    return [job for job in jobs if job.task in fitting]


def _play(
    out: Path, agent: str, settings: Settings, jobs: list[Job], workers: int | None, ray: str | None
) -> list[Result]:
    sys.path.append(str(Path.cwd()))  # where an agent's module usually is
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with claim(out, runner.plan(agent, settings, jobs)) as (folder, left):
        if len(left) < len(jobs):
            notify(f"{len(jobs) - len(left):,} of {len(jobs):,} episodes are there already.")
        try:
            if ray is None:
                hired = local_workers(local_count(workers, len(left)))
            else:
                from compbench.runs.cluster import cluster_workers

                hired = cluster_workers(ray, agent, workers, settings.mode)
            with hired as pool:
                for result in with_progress(runner.Run(folder, left, pool), len(left), "Episodes"):
                    if result.error:
                        notify(f"{result.task} seed {result.seed}: {result.status}: {result.cause}")
        except KeyboardInterrupt:
            notify("Stopped. Finished episodes are stored: repeat the command to go on.")
            raise Exit(130) from None
        return list(folder.results())


def _row(score: LevelScore) -> list[object]:
    success = _share(score.success, score.success_at_least, score.success_at_most)
    progress = _share(score.progress, score.progress_at_least, score.progress_at_most)
    steps = "-" if score.steps is None else f"{score.steps:.1f}"
    counts = (score.episodes, score.passed)
    return [f"L{score.level}", *counts, success, progress, steps, score.crashes, score.missing]


def _share(exact: float | None, least: float, most: float) -> str:
    return f"{least:.1%} to {most:.1%}" if exact is None else f"{exact:.1%}"
