"""A run with no plan. Each episode joins it as it begins, and is missing until it has a verdict."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from compbench.agents.prices import Prices
from compbench.errors import UsageError
from compbench.runs.booking import Booking, store
from compbench.runs.files import append, held, replace_file, writing
from compbench.runs.folder import MANIFEST, RunFolder
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.runs.manifests import new_manifest
from compbench.runs.resuming import forget_unfinished, reprice, require_usable
from compbench.task.packs.format import FILE as PACK
from compbench.task.packs.format import Header, line_of, lines, read_pack
from compbench.task.registry import packed
from compbench.task.version import BENCHMARK_VERSION

OTHERS = "other-settings"
"""A score is over episodes of one kind. So each further kind has a run folder in here, numbered from 2."""


def repeats_of(task: str, seed: int) -> Iterator[Job]:
    return (Job(task=task, seed=seed, repeat=repeat) for repeat in count())


class _Part:
    """The episodes that have the same settings."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = RunFolder.describe(folder.path, folder.manifest)
        self._planned = set(folder.manifest.jobs)
        self._taken = self._planned - set(forget_unfinished(folder))
        """Those that have a verdict, or are being played."""
        self._pack = {it.id: it for it in read_pack(folder.path)[1]} if (folder.path / PACK).exists() else {}

    def has(self, settings: Settings) -> bool:
        """Prices decide no score."""
        ours = self.folder.manifest.settings
        return ours == settings.model_copy(update={"prices": ours.prices})

    def describe(self, **changes: object) -> None:
        """Write the manifest anew, with the episodes that have joined."""
        manifest = RunFolder.open(self.folder.path).manifest
        self.folder = RunFolder.describe(self.folder.path, manifest.model_copy(update=changes))

    def plan(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self._keep_pack(job.task)
            if job not in self._planned:
                self.folder.plan(job)
            self._planned.add(job)

    def first_free(self, jobs: Iterable[Job]) -> Job:
        return next(job for job in jobs if job not in self._taken)

    def take(self, job: Job) -> None:
        if not (job in self._planned or self.folder.manifest.open_plan):
            self.describe(open_plan=True)
        self.plan([job])
        self._taken.add(job)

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
    """Any thread may call it. The caller holds the folder, and closes this."""

    def __init__(self, path: Path, agent: str, prices: Prices | None = None) -> None:
        self.path, self._agent, self._prices = path, agent, prices
        self._parts, self._lock = list[_Part](), threading.RLock()
        with writing(path):
            while ((place := self._next_place()) / MANIFEST).exists():
                self._parts.append(part := _Part(_ours(RunFolder.open(place), agent)))
                if prices:
                    reprice(part.folder, prices)
                    part.describe(settings=self._priced(part.folder.manifest.settings))

    def begin(self, task: str, seed: int, settings: Settings) -> Booking:
        """A repeat that is missing is played before another is added."""
        with self._lock, writing(self.path):
            return self.book(self._part_with(settings).first_free(repeats_of(task, seed)), settings)

    def book(self, job: Job, settings: Settings) -> Booking:
        """That very repeat, which the caller knows to have no verdict and no other player."""
        with self._lock, writing(self.path):
            (part := self._part_with(settings)).take(job)
        return Booking(part.folder.manifest.settings, job, partial(self._end, part, job))

    def plan(self, jobs: Sequence[Job], settings: Settings) -> None:
        """They all join at once, and each is missing until it has a verdict."""
        with self._lock, writing(self.path):
            self._part_with(settings, jobs).plan(jobs)

    def folders(self, settings: Settings | None = None) -> list[RunFolder]:
        """All of them, or any that has those settings."""
        return [RunFolder.open(it.folder.path) for it in self._parts if not settings or it.has(settings)]

    def close(self) -> None:
        with self._lock, writing(self.path):
            for part in self._parts:
                part.describe()

    def _end(self, part: _Part, job: Job, outcome: Trace | Loss) -> None:
        with self._lock:
            part.end(job, outcome)

    def _part_with(self, settings: Settings, plan: Sequence[Job] = ()) -> _Part:
        for part in self._parts:
            if part.has(settings):
                return part
        manifest = new_manifest(self._agent, self._priced(settings), plan)
        (place := self._next_place()).mkdir(parents=True, exist_ok=True)
        self._parts.append(_Part(RunFolder.begin(place, manifest)))
        return self._parts[-1]

    def _priced(self, settings: Settings) -> Settings:
        return settings.model_copy(update={"prices": self._prices})

    def _next_place(self) -> Path:
        return self.path / OTHERS / str(len(self._parts) + 1) if self._parts else self.path


def _ours(folder: RunFolder, agent: str) -> RunFolder:
    if (theirs := folder.manifest.agent) != agent:
        raise UsageError(f"{folder.path} holds a run of {theirs!r}, not {agent!r}. Give --out a new folder.")
    if folder.manifest.benchmark_version != BENCHMARK_VERSION:
        raise UsageError(f"{folder.path} holds a run of another benchmark version. Give --out a new folder.")
    return folder


@contextmanager
def open_run(path: Path, agent: str, prices: Prices | None = None) -> Iterator[OpenRun]:
    """A new folder, or one that this agent has played into. No other process can have it meanwhile."""
    require_usable(path)
    with held(path):
        if (path / MANIFEST).exists() and not RunFolder.open(path).manifest.open_plan:
            raise UsageError(
                f"{path} holds a run with a plan. Repeat its selectors, or give --out a new folder."
            )
        with closing(OpenRun(path, agent, prices)) as run:
            yield run
