"""Reading and writing a run folder."""

import gzip
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.grading.verdict import Grading
from compbench.runs.files import append, is_held, read_rows, read_versioned, replace_file, writing
from compbench.runs.format import FORMAT_VERSION, PEOPLE, Discarded, Job, Manifest, Result, Step, Trace
from compbench.runs.study_format import has_event_logs
from compbench.runs.study_progress import abandoned_tasks, read_progress
from compbench.task.packs.format import FILE as PACK
from compbench.task.packs.format import read_pack
from compbench.task.registry import mount

if TYPE_CHECKING:
    import pandas as pd


MANIFEST, RESULTS, DISCARDED = "manifest.json", "results.jsonl", "discarded.jsonl"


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
        (path / DISCARDED).unlink(missing_ok=True)
        return cls.describe(path, manifest)

    @classmethod
    def describe(cls, path: Path, manifest: Manifest) -> Self:
        replace_file(path / MANIFEST, manifest.model_dump_json(indent=2).encode())
        return cls(path, manifest)

    @classmethod
    def open(cls, path: Path) -> Self:
        unreadable = f"{path} has no readable {MANIFEST}. Name a folder that `compbench run` wrote."
        return cls(path, read_versioned(path / MANIFEST, Manifest, FORMAT_VERSION, unreadable))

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
        result = played.result if isinstance(played, Trace) else played
        with writing(self.path):
            if isinstance(played, Trace):
                self._store(played, sync)
            append(self.path / RESULTS, _lines([result]), sync)
        return result

    def _store(self, trace: Trace, sync: bool) -> None:
        files = {
            **trace.screenshots,
            "steps.jsonl.gz": gzip.compress(_lines(trace.steps), mtime=0),
            "grading.json": trace.grading.model_dump_json().encode(),
        }
        self.episode(trace.result).mkdir(parents=True)
        for name, content in files.items():
            append(self.episode(trace.result) / name, content, sync)

    def keep(self, results: Iterable[Result]) -> None:
        """Leave only these rows, and no half of one in either file."""
        replace_file(self.path / RESULTS, _lines(results))
        if (self.path / DISCARDED).exists():
            replace_file(self.path / DISCARDED, _lines(self.discarded()))

    def results(self) -> Iterator[Result]:
        file = self.path / RESULTS
        if not file.is_file():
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
        return self.manifest.agent == PEOPLE and has_event_logs(self.path)

    def discard(self, attempt: Discarded) -> None:
        with writing(self.path):
            append(self.path / DISCARDED, _lines([attempt]))

    def discarded(self) -> list[Discarded]:
        return list(read_rows(file, Discarded)) if (file := self.path / DISCARDED).exists() else []

    def steps(self, job: Job) -> list[Step]:
        lines = gzip.decompress(self._read(job, "steps.jsonl.gz")).splitlines()
        return [Step.model_validate_json(line) for line in lines]

    def grading(self, job: Job) -> Grading:
        return Grading.model_validate_json(self._read(job, "grading.json"))

    def _read(self, job: Job, name: str) -> bytes:
        if not (file := self.episode(job) / name).is_file():
            raise UsageError(f"{file} is missing. Copy the whole run folder.")
        return file.read_bytes()


def _lines(rows: Iterable[BaseModel]) -> bytes:
    return "".join(f"{row.model_dump_json()}\n" for row in rows).encode()


def load_run(path: str | os.PathLike[str]) -> "pd.DataFrame":
    """One row for each episode of a run, ordered by task, seed and repeat."""
    import pandas as pd  # slow to import, and workers have no use for it

    rows = [result.model_dump(mode="json") for result in RunFolder.open(Path(path)).counted_results()]
    frame = pd.DataFrame(rows, columns=list(Result.model_fields)).astype(
        {"success": "boolean", "progress": float}
    )
    return frame.sort_values(["task", "seed", "repeat"], ignore_index=True)
