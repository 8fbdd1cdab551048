"""Where each participant is, for the researcher. It only reads, so the server may be running."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from compbench.runs.study_progress import Phase, read_progress
from compbench.study.folder import Study


@dataclass(frozen=True)
class Status:
    participant: str
    phase: Phase
    assigned: int
    done: int
    """Tasks handed in."""
    abandoned: int
    """Tasks begun and not handed in, before the time ran out or the server stopped. They are failures."""
    under_way: bool
    """A task is begun, and can still be handed in."""
    passed: int
    seconds: float
    """On the tasks that are done."""
    last_seen: str | None
    code: str | None
    """Once the participant has been shown it."""
    answers: dict[str, str]


def statuses(study: Study) -> Iterator[Status]:
    results = list(study.run.counted_results())
    for progress in read_progress(study.path):
        own = [row for row in results if row.participant == progress.seat.participant]
        done = [row for row in own if row.status == "finished"]
        seen = datetime.fromtimestamp(progress.last_seen, UTC).isoformat(timespec="seconds")
        yield Status(
            participant=progress.seat.participant,
            phase=progress.phase,
            assigned=len(progress.seat.tasks),
            done=len(done),
            abandoned=sum(row.status == "timeout" for row in own),
            under_way=progress.in_scored_task and progress.task.job not in {row.job for row in own},
            passed=sum(bool(row.success) for row in own),
            seconds=round(sum((row.seconds for row in done), 0.0), 3),
            last_seen=seen if progress.last_seen else None,
            code=progress.seat.code if progress.phase == "finished" else None,
            answers=progress.answers,
        )
