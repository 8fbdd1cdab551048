"""A run folder that many processes play into, one episode each, in turn or at once."""

import fcntl
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from io import FileIO
from pathlib import Path

from compbench.errors import UsageError
from compbench.runs.booking import Booking
from compbench.runs.files import held, writing
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.runs.open_run import OpenRun
from compbench.runs.resuming import require_usable
from compbench.runs.runner import ATTEMPTS

_QUEUE = ".queue"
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
        with _in_turn(self.path, self.agent) as run:
            if self._plan:
                run.plan(self._plan, self.settings)
            if self._mark.read():
                run.book(self.job, self.settings).end(Loss("The process that served it was killed."))
            booking = run.book(self.job, self.settings)
            self._mark.write(b"begun\n")
        return replace(booking, end=self._end)

    def folder(self) -> Path:
        """Once it is begun. It lies inside `path` if that has episodes with other settings."""
        with _in_turn(self.path, self.agent) as run:
            return run.folders(self.settings)[0].path

    def _end(self, outcome: Trace | Loss) -> None:
        with _in_turn(self.path, self.agent) as run:
            run.book(self.job, self.settings).end(outcome)
            Path(self._mark.name).unlink()


@contextmanager
def reserved(
    path: Path, agent: str, settings: Settings, wanted: Sequence[Job] | Iterator[Job]
) -> Iterator[Reservation]:
    """The first that has no verdict and no other player. A sequence is a plan, and joins the run whole."""
    plan = wanted if isinstance(wanted, Sequence) else ()
    require_usable(path)
    with held(path, shared=True):
        with _in_turn(path, agent) as run:
            folders = run.folders(settings)
            judged = {result.job for folder in folders for result in folder.results()}
            lost = Counter(attempt.job for folder in folders for attempt in folder.discarded())
            # An episode that the harness keeps failing must not hold up the rest.
            in_order = sorted(plan, key=lambda job: lost[job] // ATTEMPTS) or wanted
            job, mark = _first_free(path, settings, (job for job in in_order if job not in judged))
        with mark:
            yield Reservation(path, agent, settings, job, plan, mark)


@contextmanager
def _in_turn(path: Path, agent: str) -> Iterator[OpenRun]:
    """Each process waits for the folder, and has it only for a moment."""
    with writing(path), (path / _QUEUE).open("a") as queue:
        fcntl.flock(queue, fcntl.LOCK_EX)
        with closing(OpenRun(path, agent)) as run:
            yield run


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
