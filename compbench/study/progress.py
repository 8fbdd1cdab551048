"""How far a participant has got."""

from dataclasses import dataclass, field
from typing import Literal, Self

from compbench.runs.format import Job
from compbench.study.journal import (
    Answered,
    Began,
    Consented,
    Ended,
    Event,
    Questioned,
    Withdrew,
    read_journal,
)
from compbench.study.plan import Seat, Study

Phase = Literal["invited", "questions", "tutorial", "practice", "tasks", "finished", "withdrawn"]


@dataclass(frozen=True)
class Stop:
    """One of the things to do, in the order in which they come."""

    phase: Phase
    job: Job
    number: int
    of: int

    @property
    def title(self) -> str:
        kind = {"tutorial": "Tutorial", "practice": "Practice task", "tasks": "Task"}[self.phase]
        return kind if self.phase == "tutorial" else f"{kind} {self.number} of {self.of}"


@dataclass
class Progress:
    stops: list[Stop]
    consented: bool = False
    withdrawn: bool = False
    answers: dict[str, str] | None = None
    ended: list[Ended] = field(default_factory=list)
    current: list[Event] = field(default_factory=list)
    """The events of the stop that is under way, from its `Began` on."""
    last_seen: float | None = None

    @classmethod
    def of(cls, study: Study, seat: Seat) -> Self:
        parts: dict[Phase, tuple[Job, ...]] = {
            "tutorial": (study.plan.tutorial,),
            "practice": study.plan.practice,
            "tasks": seat.tasks,
        }
        progress = cls(
            [Stop(phase, job, n, len(jobs)) for phase, jobs in parts.items() for n, job in enumerate(jobs, 1)]
        )
        for event in read_journal(study.journal(seat)):
            progress.apply(event)
        return progress

    def apply(self, event: Event) -> None:
        if not (isinstance(event, Ended) and event.timed_out):
            self.last_seen = event.at
        match event:
            case Consented():
                self.consented = True
            case Answered(answers=answers):
                self.answers = answers
            case Began():
                self.current = [event]
            case Ended():
                self.ended.append(event)
                self.current = []
            case Withdrew():
                self.withdrawn = True
            case _:
                self.current.append(event)

    @property
    def position(self) -> int:
        return len(self.ended)

    @property
    def stop(self) -> Stop:
        return self.stops[self.position]

    @property
    def questions(self) -> list[str]:
        """What the requester has asked about the hand-ins of the task under way."""
        return [event.question for event in self.current if isinstance(event, Questioned)]

    @property
    def has_begun_tasks(self) -> bool:
        return any(stop.phase == "tasks" for stop in self.stops[: self.position + bool(self.current)])

    @property
    def can_begin(self) -> bool:
        return self.phase in ("tutorial", "practice", "tasks") and not self.current

    @property
    def phase(self) -> Phase:
        if self.withdrawn:
            return "withdrawn"
        if not self.consented:
            return "invited"
        if self.answers is None:
            return "questions"
        return self.stop.phase if self.position < len(self.stops) else "finished"
