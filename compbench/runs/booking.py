"""An episode's place in a run folder, for an agent that the runner does not start."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace

from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import Discarded, Job, Loss, Settings, Trace
from compbench.runs.results import with_discarded


@dataclass(frozen=True)
class Booking:
    settings: Settings
    job: Job
    end: Callable[[Trace | Loss], None]
    """Called once, with what came of the episode. Until it has had a trace, the episode is missing."""


def store(folder: RunFolder, job: Job, outcome: Trace | Loss) -> None:
    """If it cannot be stored, nothing is left that would keep the episode from being played again."""
    if isinstance(outcome, Loss):
        return folder.discard(Discarded(**dict(job), error=outcome.cause, usage=outcome.usage))
    earlier = [attempt for attempt in folder.discarded() if attempt.job == job]
    row = outcome.result.model_copy(update={"repeat": job.repeat, "attempts": len(earlier) + 1})
    try:
        folder.add(replace(outcome, result=with_discarded(row, earlier)))
    except UsageError:
        shutil.rmtree(folder.episode(job), ignore_errors=True)
        raise
