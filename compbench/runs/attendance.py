"""Who began which task of a study. Of the files of `compbench.study`, it reads what decides a score."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel, Field

from compbench.runs.files import read_rows, read_versioned
from compbench.runs.format import Job, Result, Settings
from compbench.runs.results import result_of

STUDY_PLAN, STUDY_JOURNALS, STUDY_VERSION = "study.json", "participants", 2


class _Seat(BaseModel):
    participant: str = Field(pattern=r"^P\d+$")
    tasks: tuple[Job, ...]


class _Plan(BaseModel):
    practice: tuple[Job, ...]
    seats: tuple[_Seat, ...]


class _Event(BaseModel):
    at: float
    kind: str
    fingerprint: str | None = None
    progress: float | None = None
    spare: bool = False


@dataclass(frozen=True)
class Attendance:
    participant: str
    tasks: tuple[Job, ...]
    begun: list[list[_Event]]
    """The events of each scored task that was begun."""
    withdrew: bool
    """After beginning a scored task, of which nothing is left."""

    def as_failures(self, settings: Settings) -> Iterator[Result]:
        """The row that each task which was begun gets, unless one is stored."""
        for job, events in zip(self.tasks, self.begun, strict=False):
            yield result_of(
                job,
                settings,
                "timeout",
                fingerprint=events[0].fingerprint,
                success=False,
                progress=next((it.progress for it in reversed(events) if it.progress is not None), 0.0),
                steps=sum(event.kind == "interacted" for event in events),
                seconds=round(events[-1].at - events[0].at, 3),
                participant=self.participant,
            )


def has_journals(folder: Path) -> bool:
    """A published copy of a study has neither the plan nor the journals."""
    return all((folder / name).exists() for name in (STUDY_PLAN, STUDY_JOURNALS))


def read_attendance(folder: Path) -> Iterator[Attendance]:
    unreadable = f"{folder / STUDY_PLAN} is damaged. Copy it again."
    plan = read_versioned(folder / STUDY_PLAN, _Plan, STUDY_VERSION, unreadable)
    for seat in plan.seats:
        journal = folder / STUDY_JOURNALS / f"{seat.participant}.jsonl"
        events = list(read_rows(journal, _Event)) if journal.is_file() else []
        starts = [place for place, event in enumerate(events) if event.kind == "began"]
        scored = starts[1 + len(plan.practice) :]  # the tutorial comes first
        begun = [events[start:end] for start, end in pairwise([*scored, len(events)])]
        withdrew = any(it.kind == "withdrew" and not it.spare for it in events)
        yield Attendance(seat.participant, seat.tasks, begun, withdrew)
