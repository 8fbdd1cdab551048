"""Playing a run's episodes, and beginning again those that the harness failed."""

import platform
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice

from compbench.agents.steps import storable
from compbench.env.browser.install import find_browser
from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Manifest, Result, Settings, Trace
from compbench.runs.play import player_for
from compbench.runs.results import result_of
from compbench.runs.workers import Workers
from compbench.work.version import BENCHMARK_VERSION

ATTEMPTS = 3
"""How often an episode is begun before a fault of the harness is recorded as its result."""

_PACKAGES = ("compbench", "browsergym-core", "gymnasium", "playwright")


def plan(agent: str, settings: Settings, jobs: Sequence[Job]) -> Manifest:
    """Describe a run, having checked all that can be checked before the first episode."""
    player_for(agent, settings)
    if agent == "oracle" and settings.observe == "screenshot":
        raise UsageError("The oracle reads the accessibility tree. Use --observe text or --observe full.")
    if settings.coordinates and settings.observe != "full":
        raise UsageError("--coordinates needs --observe full.")
    if settings.mode == "tools" and (
        settings.observe != "text" or (settings.model and settings.model.compact)
    ):
        raise UsageError("--mode tools has no pages. Leave out --observe and --compact.")
    if settings.requester and not settings.dialogue:
        raise UsageError("--requester-model needs --dialogue.")
    versions = {name: version(name) for name in _PACKAGES} | {"python": platform.python_version()}
    if settings.mode == "browser":
        shown = subprocess.run([find_browser(), "--version"], capture_output=True, text=True).stdout
        versions["browser"] = shown.strip()
    return Manifest(
        benchmark_version=BENCHMARK_VERSION,
        agent=agent,
        settings=settings,
        jobs=tuple(jobs),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=versions,
    )


def run(folder: RunFolder, jobs: Sequence[Job], workers: Workers) -> Iterator[Result]:
    """Play the episodes, and yield each result once it is stored."""
    waiting, settings = iter(jobs), folder.manifest.settings
    playing: dict[Future[Trace], tuple[Job, int]] = {}

    def begin(job: Job, attempt: int) -> None:
        playing[workers.begin(folder.manifest.agent, settings, job)] = (job, attempt)

    while True:
        # Only a few are queued at once, so that a long run takes no more memory than a short one.
        for job in islice(waiting, 2 * workers.count - len(playing)):
            begin(job, 1)
        if not playing:
            return
        # Finished episodes are stored before any refusal stops the run.
        for future in sorted(
            wait(playing, return_when=FIRST_COMPLETED).done, key=lambda f: bool(f.exception())
        ):
            job, attempt = playing.pop(future)
            match future.exception():
                case None:
                    trace = future.result()
                    yield folder.add(
                        replace(trace, result=trace.result.model_copy(update={"attempts": attempt}))
                    )
                case UsageError() as refusal:
                    raise refusal
                case TimeoutError():
                    yield folder.add(
                        result_of(job, settings, "timeout", success=False, progress=0.0, attempts=attempt)
                    )
                case _ if attempt < ATTEMPTS:
                    begin(job, attempt + 1)
                case fault:
                    cause = storable(f"{type(fault).__name__}: {fault}")
                    yield folder.add(result_of(job, settings, "error", attempts=attempt, error=cause))
