"""A run whose plan is fixed, and whose episodes are handed out to whoever asks for the next."""

import threading
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from compbench.runs.booking import Booking, store
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.runs.manifests import new_manifest
from compbench.runs.resuming import claim
from compbench.runs.runner import ATTEMPTS


class PlannedRun:
    """Any thread may call it."""

    def __init__(self, folder: RunFolder, left: Sequence[Job]) -> None:
        self.folder, self._waiting = folder, deque(left)
        self.missing = set(left)
        """The episodes that have no verdict."""
        self._attempts, self._lock = Counter[Job](), threading.Lock()

    def next(self) -> Booking | None:
        """None when all are handed out. One that is then lost waits again, as the runner would retry it."""
        with self._lock:
            if not self._waiting:
                return None
            job = self._waiting.popleft()
            self._attempts[job] += 1
        return Booking(self.folder.manifest.settings, job, partial(self._end, job))

    def folders(self) -> list[RunFolder]:
        return [self.folder]

    def _end(self, job: Job, outcome: Trace | Loss) -> None:
        with self._lock:
            try:
                store(self.folder, job, outcome)
                if isinstance(outcome, Trace):
                    self.missing.remove(job)
            finally:
                if job in self.missing and self._attempts[job] < ATTEMPTS:
                    self._waiting.appendleft(job)


@contextmanager
def planned_run(path: Path, agent: str, settings: Settings, jobs: Sequence[Job]) -> Iterator[PlannedRun]:
    """A new run, or the same one again."""
    with claim(path, new_manifest(agent, settings, jobs)) as (folder, left):
        yield PlannedRun(folder, left)
