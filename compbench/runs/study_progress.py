"""How far each participant of a study has got, which decides what its score is over."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from compbench.runs import study_format as events
from compbench.runs.format import Job, Result, Settings
from compbench.runs.results import result_of

Phase = Literal["invited", "questions", "tutorial", "practice", "tasks", "finished", "withdrawn"]


@dataclass(frozen=True)
class ScheduledTask:
    phase: Phase
    job: Job
    title: str


class Progress:
    """What a participant's event log comes to."""

    def __init__(self, folder: Path, plan: events.Plan, seat: events.Seat) -> None:
        self.seat = seat
        self.schedule = [ScheduledTask("tutorial", plan.tutorial, "Tutorial")]
        self._schedule("practice", "Practice task", plan.practice)
        self._schedule("tasks", "Task", seat.tasks)
        self.phase: Phase = "invited"
        self.answers: dict[str, str] = {}
        self.ended: list[events.Ended] = []
        self.current: list[events.Event] = []  # those of the task under way, from its `Began` on
        self.is_spare = True  # no scored task was ever begun on this link
        self.last_seen = 0.0
        for event in events.read_events(seat.event_log(folder)):
            self.apply(event)

    def _schedule(self, phase: Phase, title: str, jobs: tuple[Job, ...]) -> None:
        for number, job in enumerate(jobs, 1):
            self.schedule.append(ScheduledTask(phase, job, f"{title} {number} of {len(jobs)}"))

    def apply(self, event: events.Event) -> None:
        if not (isinstance(event, events.Ended) and event.timed_out):
            self.last_seen = event.at
        match event:
            case events.Consented():
                self.phase = "questions"
            case events.Answered():
                self.answers, self.phase = event.answers, "tutorial"
            case events.Began():
                self.current, self.is_spare = [event], self.phase != "tasks"
            case events.Ended():
                self.ended, self.current = [*self.ended, event], []
                self.phase = self.task.phase if self.position < len(self.schedule) else "finished"
            case events.Withdrew():
                self.phase, self.is_spare = "withdrawn", event.spare
            case _:
                self.current.append(event)

    @property
    def position(self) -> int:
        return len(self.ended)

    @property
    def task(self) -> ScheduledTask:
        """The one that is under way, or comes next."""
        return self.schedule[self.position]

    @property
    def in_scored_task(self) -> bool:
        return self.phase == "tasks" and bool(self.current)

    @property
    def questions(self) -> list[str]:
        """What the requester has asked about the hand-ins of the task under way."""
        return [event.question for event in self.current if isinstance(event, events.Questioned)]


def read_progress(folder: Path) -> Iterator[Progress]:
    plan = events.read_plan(folder)
    return (Progress(folder, plan, seat) for seat in plan.seats)


def abandoned_tasks(folder: Path, settings: Settings, stored: Collection[Job]) -> Iterator[Result]:
    """A failure for each scored task that is still open, and has no stored row."""
    for person in read_progress(folder):
        if person.in_scored_task and person.task.job not in stored:
            began, log = person.current[0], person.current
            assert isinstance(began, events.Began)
            pages = [event for event in log if isinstance(event, events.Requested)]
            yield result_of(
                person.task.job,
                settings,
                "timeout",
                fingerprint=began.fingerprint,
                success=False,
                progress=(pages[-1].progress or 0.0) if pages else 0.0,
                harm=pages[-1].harm if pages else None,
                steps=sum(isinstance(event, events.Interacted) for event in log),
                seconds=round(log[-1].at - began.at, 3),
                participant=person.seat.participant,
            )
