"""Telling an agent that fails some episodes before its first action from one that cannot act at all."""

from collections.abc import Collection, Sequence
from pathlib import Path

from compbench.errors import UsageError
from compbench.runs.format import Job, Result

SAMPLE = 8
"""How many more episodes are tried before a run is given up."""


def sample(waiting: Sequence[Job], tried: Collection[Job]) -> list[Job]:
    """Episodes from all over the run. Each time that it is given up, the next sample is new and larger."""
    untried = sorted((job for job in waiting if job not in tried), key=lambda job: (job.task, job.seed))
    if len(untried) <= (size := SAMPLE + len(tried)):
        return untried
    return [untried[(len(untried) * (slot + 1)) // size - 1] for slot in range(size)]


def wrong_call(failed: Sequence[Result], file: Path, untried: bool) -> UsageError:
    which = "the one episode that was" if len(failed) == 1 else f"each of the {len(failed):,} episodes"
    return UsageError(
        f"The agent failed before its first action in {which} tried, so no score is stored "
        f"({failed[0].cause}). More is in {file}. Mend it, and repeat the command."
        + " If it can act in other episodes, a repeat tries more of them."
        * untried
    )
