"""Reading and writing a run folder."""

import gzip
import os
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.grading.verdict import Grading
from compbench.runs.files import append, is_held, read_rows, read_versioned, replace_file, writing
from compbench.runs.format import FORMAT_VERSION, PEOPLE, Discarded, Job, Manifest, Result, Step, Trace
from compbench.runs.spool import Screenshots, Steps
from compbench.runs.study_format import EVENT_LOGS, PLAN
from compbench.runs.study_progress import abandoned_tasks, read_progress
from compbench.task.packs.format import FILE as PACK
from compbench.task.packs.format import read_pack
from compbench.task.registry import mount

if TYPE_CHECKING:
    import pandas as pd

MANIFEST, RESULTS, DISCARDED = "manifest.json", "results.jsonl", "discarded.jsonl"
BEGUN = "begun.jsonl"
"""Episodes that joined the plan since the manifest was written."""
STEPS, GRADING = "steps.jsonl.gz", "grading.json"


@dataclass(frozen=True)
class RunFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def create(cls, path: Path, manifest: Manifest) -> Self:
        with writing(path):
            path.mkdir(parents=True, exist_ok=True)
            if any(path.iterdir()):
                raise UsageError(f"{path} is not empty. Give --out a new folder.")
            return cls.begin(path, manifest)

    @classmethod
    def begin(cls, path: Path, manifest: Manifest) -> Self:
        replace_file(path / RESULTS, b"")
        for name in (DISCARDED, BEGUN):
            (path / name).unlink(missing_ok=True)
        return cls.describe(path, manifest)

    @classmethod
    def describe(cls, path: Path, manifest: Manifest) -> Self:
        replace_file(path / MANIFEST, manifest.model_dump_json(indent=2).encode())
        (path / BEGUN).unlink(missing_ok=True)
        return cls(path, manifest)

    @classmethod
    def open(cls, path: Path) -> Self:
        unreadable = f"{path} has no readable {MANIFEST}. Name a folder that `compbench run` wrote."
        begun = list[Job]()
        with suppress(FileNotFoundError, NotADirectoryError):  # read first, as they may move to the manifest
            begun += read_rows(path / BEGUN, Job)
        manifest = read_versioned(path / MANIFEST, Manifest, FORMAT_VERSION, unreadable)
        if begun:
            manifest = manifest.model_copy(update={"jobs": tuple(dict.fromkeys([*manifest.jobs, *begun]))})
        return cls(path, manifest)

    def plan(self, job: Job) -> None:
        """Add an episode to the plan of whoever opens the folder from now on."""
        with writing(self.path):
            append(self.path / BEGUN, _lines([job]))

    def require_agent(self, purpose: str) -> None:
        if self.manifest.agent == PEOPLE:
            raise UsageError(f"{self.path} is a study of people. Only an agent's run can be {purpose}.")

    def mount_pack(self) -> None:
        """A run of a pack's tasks holds them too. What stages or names its tasks calls this first."""
        if (self.path / PACK).exists():
            mount(read_pack(self.path)[1])

    def episode(self, job: Job) -> Path:
        return self.path / "episodes" / job.task / f"{job.seed}-{job.repeat}"

    def add(self, played: Trace | Result, sync: bool = False) -> Result:
        """Store an episode. Its row is written last, so that every row has its files.

        With `sync` it outlasts a power cut, which matters if it cannot be played again.
        """
        with writing(self.path):
            if isinstance(played, Trace):
                texts = {STEPS: _zipped(played.steps), GRADING: played.grading.model_dump_json().encode()}
                files, played = (
                    chain(played.screenshots.items(), played.files.items(), texts.items()),
                    played.result,
                )
                self.episode(played).mkdir(parents=True)
                for name, content in files:
                    append(self.episode(played) / name, content, sync)
            append(self.path / RESULTS, _lines([played]), sync)
        return played

    def keep(self, results: Iterable[Result]) -> None:
        """Leave only these rows, and no half of one in either file."""
        replace_file(self.path / RESULTS, _lines(results))
        if (self.path / DISCARDED).exists():
            replace_file(self.path / DISCARDED, _lines(self.discarded()))

    def results(self) -> Iterator[Result]:
        if not (file := self.path / RESULTS).is_file():
            raise UsageError(f"{file} is missing. Copy the whole run folder.")
        yield from read_rows(file, Result)

    def counted_results(self) -> Iterator[Result]:
        """The stored rows, and a failure for each task that a person began and cannot hand in.

        A study's server stores that failure when the time is up. While none runs, it is made here.
        """
        if not self._is_study() or is_held(self.path):
            yield from self.results()
            return
        yield from (stored := list(self.results()))
        yield from abandoned_tasks(self.path, self.manifest.settings, {result.job for result in stored})

    def counted_jobs(self) -> tuple[Job, ...]:
        """The episodes that a score is over. A study's link that never came to a scored task is spare."""
        if not self._is_study():
            return self.manifest.jobs
        return tuple(job for it in read_progress(self.path) if not it.is_spare for job in it.seat.tasks)

    def _is_study(self) -> bool:
        """A published copy of a study has neither the plan nor the logs."""
        has_logs = all((self.path / name).exists() for name in (PLAN, EVENT_LOGS))
        return self.manifest.agent == PEOPLE and has_logs

    def discard(self, attempt: Discarded) -> None:
        with writing(self.path):
            append(self.path / DISCARDED, _lines([attempt]))

    def discarded(self) -> list[Discarded]:
        return list(read_rows(file, Discarded)) if (file := self.path / DISCARDED).exists() else []

    def steps(self, job: Job) -> list[Step]:
        return StoredEpisode(self, job).steps()

    def grading(self, job: Job) -> Grading:
        return StoredEpisode(self, job).grading()


class Unreadable(UsageError):
    """An episode's file is missing or damaged, or is not the run's own."""


@dataclass(frozen=True)
class StoredEpisode:
    """An episode's files, which may be damaged, or may come from someone else.

    It reads nothing outside the run's folder, and fails only with `Unreadable`.
    """

    folder: RunFolder
    job: Job

    def has_files(self) -> bool:
        with self._reading("files"):
            place = self._place()
            return place.is_dir() and any(self._is_file(file) for file in place.iterdir())

    def stamp(self) -> tuple[object, ...]:
        """It changes when the steps or the grading do."""
        return tuple(map(self._stamp, (STEPS, GRADING)))

    def _stamp(self, name: str) -> object:
        try:
            status = (self._place() / name).stat()
        except (UsageError, OSError, ValueError) as error:  # reading the file tells the user
            return type(error)
        return status.st_ino, status.st_size, status.st_ctime_ns

    def grading(self) -> Grading:
        with self._reading("grading"):
            return Grading.model_validate_json(self._read(GRADING))

    def steps(self) -> list[Step]:
        return list(self.each_step())

    def each_step(self) -> Iterator[Step]:
        """One at a time, as the pages of a shift do not fit in memory."""
        with self._reading("steps"), gzip.open(BytesIO(self._read(STEPS))) as lines:
            yield from map(Step.model_validate_json, lines)

    def screenshot(self, name: str) -> bytes:
        with self._reading("screenshots"):
            return self._read(name)

    def trace(self, result: Result, grading: Grading) -> Trace:
        """Its steps and files with that row and grading, for another folder."""
        steps = Steps(self.each_step())
        names = (step.screenshot for step in steps if step.screenshot)
        screenshots = Screenshots((name, self.screenshot(name)) for name in names)
        return Trace(result, grading, steps, screenshots, self.other_files(besides=screenshots))

    def other_files(self, besides: Container[str]) -> dict[str, bytes]:
        """Such as what a command printed."""
        with self._reading("files"):
            names = {file.name for file in self._place().iterdir() if file.is_file()} - {STEPS, GRADING}
            return {name: self._read(name) for name in names if name not in besides}

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        cannot = f"Cannot read the {part} of {self.job.task!r}, seed {self.job.seed}."
        try:
            yield
        except UsageError as error:
            raise Unreadable(f"{cannot} {error}") from None
        except (OSError, EOFError, ValueError, zlib.error) as error:
            place = str(self.folder.episode(self.job))
            raise Unreadable(f"{cannot} A file in {place!r} is damaged. Copy it again.") from error

    def _read(self, name: str) -> bytes:
        place = self._place()
        if Path(name).name != name or not self._is_file(place / name):
            raise UsageError(f"In {str(place)!r}, {name!r} is missing. Copy the whole run folder.")
        return (place / name).read_bytes()

    def _place(self) -> Path:
        if self.job.task in ("..", ".") or Path(self.job.task).name != self.job.task:
            raise UsageError("That is a path, and no task id.")
        return self.folder.episode(self.job)

    def _is_file(self, file: Path) -> bool:
        if not file.is_file():
            return False
        if not file.resolve().is_relative_to(self.folder.path.resolve()):
            raise UsageError("A link leads out of the run's folder. Put the file itself in its place.")
        return True


def _lines(rows: Iterable[BaseModel]) -> bytes:
    return "".join(f"{row.model_dump_json()}\n" for row in rows).encode()


def _zipped(rows: Iterable[BaseModel]) -> bytes:
    """Their text is never in memory all at once."""
    zipper = zlib.compressobj(9, wbits=31)  # with gzip's header
    return b"".join([*(zipper.compress(_lines([row])) for row in rows), zipper.flush()])


def load_run(path: str | os.PathLike[str]) -> "pd.DataFrame":
    """One row for each episode of a run, ordered by task, seed and repeat."""
    import pandas as pd  # slow to import, and workers have no use for it

    rows = [result.model_dump(mode="json") for result in RunFolder.open(Path(path)).counted_results()]
    frame = pd.DataFrame(rows, columns=list(Result.model_fields))
    frame = frame.astype({"success": "boolean", "progress": float})
    return frame.sort_values(["task", "seed", "repeat"], ignore_index=True)
