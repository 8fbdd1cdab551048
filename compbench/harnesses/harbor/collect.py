"""Making run folders of a Harbor job."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from compbench.errors import UsageError
from compbench.harnesses.harbor.format import EPISODE, NAME, ExportedEpisode
from compbench.harnesses.harbor.job_folder import JobLock, TaskLock, Trial, TrialLock, read_job
from compbench.harnesses.harbor.trials import has_acted, outcome_of, recorded
from compbench.runs.files import draft_of
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Manifest, Settings
from compbench.runs.resuming import claim
from compbench.runs.selection import Notify
from compbench.task.registry import mount


@dataclass(frozen=True)
class _Run:
    """The trials that one score is over: one agent's, on the same terms."""

    agent: str
    settings: Settings
    benchmark_version: int
    planned: Counter[Job] = field(default_factory=Counter)
    ended: defaultdict[Job, list[Trial]] = field(default_factory=lambda: defaultdict(list))


def collect(job: Path, out: Path, export: Path | None, notify: Notify) -> list[RunFolder]:
    """`out` is the run folder. If the job has several agents or kinds of episode, it holds one for each."""
    lock, ended = read_job(job)
    tasks = {trial.task.name: trial.task for trial in lock.trials}
    episodes = {name: _exported(task, export) for name, task in tasks.items() if NAME.fullmatch(name)}
    if not episodes:
        raise UsageError(f"{job} has no task with a name that `compbench harbor export` gave.")
    if others := sorted(tasks.keys() - episodes.keys()):
        notify(f"Left out, as `compbench harbor export` gives no such names: {', '.join(others)}.")
    runs = _runs(lock, ended, episodes)
    places = [str(number) for number in range(1, len(runs) + 1)] if len(runs) > 1 else [""]
    with draft_of(out) as draft:
        for run, place in zip(runs, places, strict=True):
            _write(run, lock, draft / place)
    return [RunFolder.open(out / place) for place in places]


def _exported(task: TaskLock, export: Path | None) -> ExportedEpisode:
    """The job has only the names of the trials that left nothing, so the export says what they were."""
    folder = export / task.name if export else task.path or Path(task.name)
    episode = ExportedEpisode.read(folder / EPISODE, "Give --tasks the export that the job played.")
    mount(episode.pack)
    return episode


def _runs(lock: JobLock, ended: Sequence[Trial], episodes: dict[str, ExportedEpisode]) -> list[_Run]:
    runs = dict[tuple[str, str, int], _Run]()

    def run_of(trial: TrialLock, episode: ExportedEpisode) -> _Run:
        settings, version = _as_timed(episode.settings, trial), episode.benchmark_version
        key = (trial.agent.model_dump_json(), settings.model_dump_json(), version)
        return runs.setdefault(key, _Run(trial.agent.label, settings, version))

    for planned in lock.trials:
        if episode := episodes.get(planned.task.name):
            run_of(planned, episode).planned[episode.job] += 1
    for trial in ended:
        if episode := episodes.get(trial.lock.task.name):
            (run := run_of(trial.lock, episode)).ended[episode.job].append(trial)
            if len(run.ended[episode.job]) > run.planned[episode.job]:
                raise UsageError(f"{trial.path} is one trial more than the job planned. Move it out.")
    return list(runs.values())


def _as_timed(settings: Settings, trial: TrialLock) -> Settings:
    """A job can replace or stretch the time that its tasks allow."""
    factor, fixed = (
        trial.agent_timeout_multiplier or trial.timeout_multiplier,
        trial.agent.override_timeout_sec,
    )
    timeout, per_par = (fixed, 0) if fixed else (settings.timeout, settings.timeout_per_par)
    return settings.model_copy(
        update={"timeout": timeout and timeout * factor, "timeout_per_par": per_par * factor}
    )


def _write(run: _Run, lock: JobLock, path: Path) -> None:
    trials = [trial for each in run.ended.values() for trial in each]
    rounds = range(max(run.planned.values()))
    manifest = Manifest(
        benchmark_version=run.benchmark_version,
        agent=run.agent,
        settings=run.settings,
        jobs=tuple(_repeat(job, n) for n in rounds for job, count in run.planned.items() if n < count),
        started=lock.created_at.isoformat(timespec="seconds"),
        versions=_versions(lock, trials),
    )
    can_act = any(map(has_acted, trials))
    with claim(path, manifest) as (folder, _):
        for job, attempts in run.ended.items():
            for number, trial in enumerate(attempts):
                folder.add(outcome_of(trial, _repeat(job, number), run.settings, can_act))


def _repeat(job: Job, number: int) -> Job:
    return job.model_copy(update={"repeat": number})


def _versions(lock: JobLock, trials: Sequence[Trial]) -> dict[str, str]:
    """Those that played the episodes, which need not be this machine's."""
    versions = next((run.manifest.versions for run in map(recorded, trials) if run), {})
    agent = next((trial.result.agent_info.version for trial in trials if trial.result.agent_execution), None)
    return versions | {name: it for name, it in [("harbor", lock.harbor.version), ("agent", agent)] if it}
