"""Where each participant is, for the researcher. It only reads, so the server may be running."""

from datetime import UTC, datetime

from pydantic import BaseModel

from compbench.study.plan import Study
from compbench.study.progress import Phase, Progress


class Standing(BaseModel, frozen=True):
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


def standings(study: Study) -> list[Standing]:
    results, found = list(study.run.counted_results()), []
    for seat in study.plan.seats:
        progress = Progress.of(study, seat)
        own = [result for result in results if result.participant == seat.participant]
        done = [result for result in own if result.status == "finished"]
        is_open = progress.phase == "tasks" and progress.stop.job not in {result.job for result in own}
        seen = progress.last_seen and datetime.fromtimestamp(progress.last_seen, UTC)
        found.append(
            Standing(
                participant=seat.participant,
                phase=progress.phase,
                assigned=len(seat.tasks),
                done=len(done),
                abandoned=sum(result.status == "timeout" for result in own),
                under_way=is_open and bool(progress.current),
                passed=sum(bool(result.success) for result in own),
                seconds=round(sum(result.seconds for result in done), 3),
                last_seen=seen.isoformat(timespec="seconds") if seen else None,
                code=seat.code if progress.phase == "finished" else None,
                answers=progress.answers or {},
            )
        )
    return found
