"""Playing many episodes on a pool of worker processes."""

import multiprocessing
import platform
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from pebble import ProcessPool

from compbench.agents.players import player
from compbench.env.browser.install import find_browser
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Manifest, Result, Settings, Trace
from compbench.runs.play import play, result_of
from compbench.work.instance import BENCHMARK_VERSION

ATTEMPTS = 3
"""How often an episode is begun before a fault of the harness is recorded as its result."""

_PACKAGES = ("compbench", "browsergym-core", "gymnasium", "playwright")


def prepare(out: Path, agent: str, settings: Settings, jobs: Sequence[Job]) -> RunFolder:
    """Make the run's folder, having checked all that can be checked before the first episode."""
    player(agent)
    if agent == "oracle" and settings.observe == "screenshot":
        raise UsageError("The oracle reads the accessibility tree. Use --observe text or --observe full.")
    browser = subprocess.run([find_browser(), "--version"], capture_output=True, text=True).stdout
    versions = {name: version(name) for name in _PACKAGES}
    manifest = Manifest(
        benchmark_version=BENCHMARK_VERSION,
        agent=agent,
        settings=settings,
        jobs=tuple(jobs),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=versions | {"python": platform.python_version(), "browser": browser.strip()},
    )
    return RunFolder.create(out, manifest)


def run(folder: RunFolder, workers: int) -> Iterator[Result]:
    """Play the run's episodes, and yield each result once it is stored."""
    manifest = folder.manifest
    waiting = iter(manifest.jobs)
    playing: dict[Future[Trace], tuple[Job, int]] = {}
    pool = ProcessPool(min(workers, len(manifest.jobs)), context=multiprocessing.get_context("spawn"))

    def begin(job: Job, attempt: int) -> None:
        playing[pool.schedule(play, [manifest.agent, manifest.settings, job])] = (job, attempt)

    try:
        while True:
            # Only a few are queued at once, so that a long run takes no more memory than a short one.
            for job in islice(waiting, 2 * workers - len(playing)):
                begin(job, 1)
            if not playing:
                return
            for future in wait(playing, return_when=FIRST_COMPLETED).done:
                job, attempt = playing.pop(future)
                if not (fault := future.exception()):
                    trace = future.result()
                    yield folder.add(
                        replace(trace, result=trace.result.model_copy(update={"attempts": attempt}))
                    )
                elif isinstance(fault, UsageError):
                    raise fault
                elif attempt < ATTEMPTS:
                    begin(job, attempt + 1)
                else:
                    yield folder.add(
                        result_of(job, "error", attempts=attempt, error=f"{type(fault).__name__}: {fault}")
                    )
    finally:
        pool.stop()
        pool.join()
