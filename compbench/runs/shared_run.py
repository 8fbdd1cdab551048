"""A run folder that many processes play into, one episode each, in turn or at once."""

import fcntl
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from io import FileIO
from itertools import count
from pathlib import Path

from compbench.errors import UsageError
from compbench.runs.booking import Booking
from compbench.runs.files import writing
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.runs.open_run import OpenRun, in_turn

_MARKS = ".playing"
"""An episode's file in here is locked by the process that has it, and is empty until it is begun."""


@dataclass(frozen=True)
class Reservation:
    """No other process gets this episode. It is in no score until it is begun."""

    path: Path
    agent: str
    settings: Settings
    job: Job
    _plan: Sequence[Job]
    _mark: FileIO

    def begin(self) -> Booking:
        with in_turn(self.path, self.agent) as run, writing(self.path):
            if self._mark.read():
                run.book(self.job, self.settings).end(Loss("The process that served it was killed."))
            for job in self._plan or [self.job]:
                run.book(job, self.settings)  # so that each is missing until it has a verdict
            self._mark.write(b"begun\n")
        return Booking(self.settings, self.job, self._end)

    def folder(self) -> Path:
        """Once it is begun. It lies inside `path` if that has episodes with other settings."""
        with in_turn(self.path, self.agent) as run:
            return next(_folder_with(run, self.settings)).path

    def _end(self, outcome: Trace | Loss) -> None:
        with in_turn(self.path, self.agent) as run, writing(self.path):
            run.book(self.job, self.settings).end(outcome)
            Path(self._mark.name).unlink()


def repeats_of(task: str, seed: int) -> Iterator[Job]:
    return (Job(task=task, seed=seed, repeat=repeat) for repeat in count())


@contextmanager
def reserved(
    path: Path, agent: str, settings: Settings, wanted: Sequence[Job] | Iterator[Job]
) -> Iterator[Reservation]:
    """The first that has no verdict and no other player. A sequence is a plan, and joins the run whole."""
    with in_turn(path, agent) as run, writing(path):
        judged = {result.job for folder in _folder_with(run, settings) for result in folder.results()}
        job, mark = _first_free(path, settings, (job for job in wanted if job not in judged))
    with mark:
        yield Reservation(path, agent, settings, job, wanted if isinstance(wanted, Sequence) else (), mark)


def _folder_with(run: OpenRun, settings: Settings) -> Iterator[RunFolder]:
    return (folder for folder in run.folders() if folder.manifest.settings == settings)


def _first_free(path: Path, settings: Settings, jobs: Iterable[Job]) -> tuple[Job, FileIO]:
    (path / _MARKS).mkdir(exist_ok=True)
    for job in jobs:
        name = sha256((settings.model_dump_json() + job.model_dump_json()).encode()).hexdigest()[:32]
        mark = FileIO(path / _MARKS / name, "a+")
        try:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            mark.close()
        else:
            mark.seek(0)
            return job, mark
    raise UsageError(f"No episode is left: in {path}, each has a verdict or is being played.")
