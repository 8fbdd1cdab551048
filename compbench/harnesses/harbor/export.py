"""Writing episodes as Harbor's tasks. The oracle plays each first, which gives its goal and solution."""

import shutil
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from compbench.errors import UsageError
from compbench.grading.verdict import Reward
from compbench.harnesses.harbor.format import ExportedEpisode
from compbench.harnesses.harbor.task_folder import PACKAGES, files_of
from compbench.harnesses.harbor.wheels import installables
from compbench.runs import runner
from compbench.runs.files import draft_of
from compbench.runs.format import Job, Result, Settings
from compbench.runs.resuming import claim
from compbench.runs.workers import local_count, local_workers
from compbench.task.registry import get_task, packed

_LINKS = 1000
"""How many tasks share one copy of the wheels. File systems limit the links to a file."""


def export(
    jobs: Sequence[Job], settings: Settings, out: Path, reward: Reward, mcp: bool, workers: int | None
) -> Generator[Job, None, None]:
    """Yields each episode once its task is written. The folder appears after the last."""
    if settings.browser == "own":
        raise UsageError("A Harbor task's solution plays in the sidecar's browser. Leave out --browser.")
    if any(job.repeat for job in jobs):
        raise UsageError("Leave out --repeats, and give `harbor run` its own --n-attempts.")
    with draft_of(out) as draft, closing(_solved(jobs, settings, workers)) as solutions:
        packages = installables([get_task(id) for id in {job.task for job in jobs}])
        for number, (solved, goal) in enumerate(solutions):
            pack = tuple(packed(solved.task))
            episode = ExportedEpisode(job=solved.job, settings=settings, reward=reward, pack=pack)
            task = draft / episode.name
            for name, text in files_of(episode, goal, solved, mcp).items():
                _write(task / name, text.encode())
            # A sandbox in the cloud gets only the task's own folder, so each needs the wheels.
            if number % _LINKS == 0:
                for file, content in packages.items():
                    _write((shared := task / PACKAGES) / file, content)
            else:
                (task / PACKAGES).mkdir()
                for file in packages:
                    (task / PACKAGES / file).hardlink_to(shared / file)
            yield solved.job


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    if file.suffix == ".sh":
        file.chmod(0o755)


def _solved(
    jobs: Sequence[Job], settings: Settings, workers: int | None
) -> Generator[tuple[Result, str], None, None]:
    """The oracle's rows, with the goals. Where the agent sees no bids, neither does its solution name any."""
    blind = settings.observe == "screenshot"
    manner = {"observe": "full" if blind else "text", "coordinates": blind, "requester": None}
    plan = runner.plan("oracle", settings.model_copy(update=manner), jobs)
    with (
        TemporaryDirectory(prefix="compbench-") as path,
        claim(Path(path), plan) as (folder, left),
        local_workers(local_count(workers, len(left))) as pool,
    ):
        for row in runner.Run(folder, left, pool):
            if not row.success:
                remedy = "Raise --max-steps." if row.status == "step_limit" else "Leave it out, or try again."
                raise UsageError(
                    f"The oracle did not solve {row.task} seed {row.seed} ({row.cause}). {remedy}"
                )
            yield row, folder.grading(row).goal
            shutil.rmtree(folder.episode(row))  # thousands of them would fill the disk
