"""From the selectors of a command, or of a harness, to the episodes of a run."""

from collections.abc import Callable, Sequence
from pathlib import Path

from compbench.errors import UsageError
from compbench.runs.format import Job, Settings
from compbench.runs.jobs import among, choose_jobs, draw_jobs, jobs_of, playable
from compbench.task.packs.format import FILE, Packed, read_pack
from compbench.task.registry import frontier, mount
from compbench.task.splits import Split
from compbench.task.version import BENCHMARK_VERSION

Notify = Callable[[str], None]


def select(
    settings: Settings,
    notify: Notify,
    *,
    suite: str | None = None,
    task: Sequence[str] | None = None,
    instances: Path | None = None,
    pool: Sequence[tuple[str, int]] | None = None,
    pack: Path | None = None,
    seeds: str | None = None,
    split: Split | None = None,
    episodes: int | None = None,
    repeats: int = 1,
) -> list[Job]:
    if pack:
        if suite or instances or pool is not None or seeds or split or episodes:
            raise UsageError("--pack has the tasks and the seeds. Only --task can narrow them.")
        return jobs_of(
            ((each.id, each.seed) for each in among(mount_pack(pack, notify), task or [])), repeats
        )
    if pool is not None:
        if suite or task or instances or seeds or split or episodes:
            raise UsageError("--pool has the tasks and the seeds. Leave out the other ways to choose them.")
        return _that_fit(jobs_of(pool, repeats), settings, notify)
    if not (split or episodes):
        return _that_fit(choose_jobs(suite, task or [], seeds, instances, repeats), settings, notify)
    if split and episodes and not (suite or instances):
        return draw_jobs(split, episodes, task or [], seeds, repeats, settings)
    raise UsageError("--split and --episodes go together, in place of --suite and --instances.")


def mount_pack(pack: Path, notify: Notify) -> list[Packed]:
    """The pack's tasks, which can be named by id from here on."""
    if str(pack) == "frontier" and not (pack / FILE).exists():
        return list(frontier().values())
    header, tasks = read_pack(pack)
    if header.benchmark_version < BENCHMARK_VERSION:
        notify(f"{pack} was built on an older benchmark version. Check it with `compbench audit`.")
    mount(tasks)
    return tasks


def _that_fit(jobs: list[Job], settings: Settings, notify: Notify) -> list[Job]:
    chosen = {job.task for job in jobs}
    fitting = set(playable(sorted(chosen), settings))
    if others := sorted(chosen - fitting):
        notify(f"Left out, as they cannot be played in this mode: {', '.join(others)}.")
    return [job for job in jobs if job.task in fitting]
