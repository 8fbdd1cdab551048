"""A run with no plan. Each episode joins it as it begins, and is missing until it has a verdict."""

import fcntl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from compbench.errors import UsageError
from compbench.runs.booking import Booking, store
from compbench.runs.files import LOCK, append, held, replace_file, writing
from compbench.runs.folder import MANIFEST, RunFolder
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.runs.manifests import new_manifest
from compbench.runs.resuming import forget_unfinished, require_usable
from compbench.task.packs.format import FILE as PACK
from compbench.task.packs.format import Header, line_of, lines, read_pack
from compbench.task.registry import packed
from compbench.task.version import BENCHMARK_VERSION

OTHERS = "other-settings"
"""A score is over episodes of one kind. So each further kind has a run folder in here, numbered from 2."""

_QUEUE = ".queue"


class _Part:
    """The episodes that have the same settings."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = RunFolder.describe(folder.path, folder.manifest)
        self._planned = set(folder.manifest.jobs)
        self._taken = self._planned - set(forget_unfinished(folder))
        """Those that have a verdict, or are being played."""
        self._pack = {it.id: it for it in read_pack(folder.path)[1]} if (folder.path / PACK).exists() else {}

    def begin(self, task: str, seed: int) -> Job:
        """A repeat that is missing is played before another is added."""
        repeats = (Job(task=task, seed=seed, repeat=repeat) for repeat in count())
        return self.take(next(job for job in repeats if job not in self._taken))

    def take(self, job: Job) -> Job:
        self._keep_pack(job.task)
        if job not in self._planned:
            self.folder.plan(job)
        self._planned.add(job)
        self._taken.add(job)
        return job

    def end(self, job: Job, outcome: Trace | Loss) -> None:
        self._taken.remove(job)
        store(self.folder, job, outcome)
        if isinstance(outcome, Trace):
            self._taken.add(job)

    def _keep_pack(self, id: str) -> None:
        path = self.folder.path
        for task in packed(id):
            if not self._pack:
                replace_file(path / PACK, lines(Header(benchmark_version=BENCHMARK_VERSION), [task]))
            elif id not in self._pack:
                append(path / PACK, line_of(task))
            if self._pack.setdefault(id, task) != task:
                raise UsageError(f"{path} was begun with another edit of the pack. Give --out a new folder.")


class OpenRun:
    """Any thread may call it."""

    def __init__(self, path: Path, agent: str) -> None:
        self.path, self._agent = path, agent
        self._parts, self._lock = list[_Part](), threading.Lock()
        while ((place := self._next_place()) / MANIFEST).exists():
            self._parts.append(_Part(_ours(RunFolder.open(place), agent)))

    def begin(self, task: str, seed: int, settings: Settings) -> Booking:
        with self._lock, writing(self.path):
            part = self._part_with(settings)
            job = part.begin(task, seed)
        return Booking(settings, job, partial(self._end, part, job))

    def book(self, job: Job, settings: Settings) -> Booking:
        """That very repeat, which the caller knows to have no verdict and no other player."""
        with self._lock, writing(self.path):
            (part := self._part_with(settings)).take(job)
        return Booking(settings, job, partial(self._end, part, job))

    def folders(self) -> list[RunFolder]:
        return [RunFolder.open(part.folder.path) for part in self._parts]

    def _end(self, part: _Part, job: Job, outcome: Trace | Loss) -> None:
        with self._lock:
            part.end(job, outcome)

    def _part_with(self, settings: Settings) -> _Part:
        for part in self._parts:
            if part.folder.manifest.settings == settings:
                return part
        manifest = new_manifest(self._agent, settings, [])
        (place := self._next_place()).mkdir(parents=True, exist_ok=True)
        self._parts.append(_Part(RunFolder.begin(place, manifest)))
        return self._parts[-1]

    def _next_place(self) -> Path:
        return self.path / OTHERS / str(len(self._parts) + 1) if self._parts else self.path


def _ours(folder: RunFolder, agent: str) -> RunFolder:
    if (theirs := folder.manifest.agent) != agent:
        raise UsageError(f"{folder.path} holds a run of {theirs!r}, not {agent!r}. Give --out a new folder.")
    if folder.manifest.benchmark_version != BENCHMARK_VERSION:
        raise UsageError(f"{folder.path} holds a run of another benchmark version. Give --out a new folder.")
    return folder


@contextmanager
def open_run(path: Path, agent: str) -> Iterator[OpenRun]:
    """A new folder, or one that this agent has played into. No other process can have it meanwhile."""
    require_usable(path)
    with held(path):
        with writing(path):
            run = OpenRun(path, agent)
        yield run
        with writing(path):
            for folder in run.folders():
                RunFolder.describe(folder.path, folder.manifest)


@contextmanager
def in_turn(path: Path, agent: str) -> Iterator[OpenRun]:
    """For processes that share a folder. Each waits for it, and must hold it only for a moment."""
    require_usable(path)
    with writing(path):
        (path / LOCK).touch()  # which marks the folder as a run's
        queue = (path / _QUEUE).open("a")
    with queue:
        fcntl.flock(queue, fcntl.LOCK_EX)
        with open_run(path, agent) as run:
            yield run
