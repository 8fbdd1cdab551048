"""What a study's folder holds besides a run's files: who is to do what, and each participant's event log.

An event log only grows, and all else about a participant is derived from it.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, RootModel

from compbench.grading.ending import Ending
from compbench.runs.files import read_rows, read_versioned
from compbench.runs.format import Job

PLAN, EVENT_LOGS, STUDY_VERSION = "study.json", "participants", 2
MAX_TEXT = 2000
"""Characters in anything that a participant types."""
CaseEnd = Literal["right", "harm", "wrong", "unfinished"]


class Seat(BaseModel, frozen=True):
    """A place in the study, for whoever has its link."""

    participant: str = Field(pattern=r"^P\d+$")
    token: str
    code: str
    tasks: tuple[Job, ...]

    @property
    def home(self) -> str:
        return f"/p/{self.token}"

    def event_log(self, folder: Path) -> Path:
        return folder / EVENT_LOGS / f"{self.participant}.jsonl"


class Plan(BaseModel, frozen=True):
    format_version: int = STUDY_VERSION
    seed: int
    url: str | None
    """Where participants will find the server, if the researcher has said."""
    tutorial: Job
    practice: tuple[Job, ...]
    seats: tuple[Seat, ...]


class Event(BaseModel, frozen=True):
    at: float = Field(default_factory=lambda: round(time.time(), 3))

    def line(self) -> bytes:
        return f"{self.model_dump_json()}\n".encode()


class Consented(Event, frozen=True):
    kind: Literal["consented"] = "consented"
    text: str


class Answered(Event, frozen=True):
    kind: Literal["answered"] = "answered"
    answers: dict[str, str]


class Began(Event, frozen=True):
    kind: Literal["began"] = "began"
    fingerprint: str


class Requested(Event, frozen=True):
    """A request to the application. Served again in order, these give the same world."""

    kind: Literal["requested"] = "requested"
    method: str
    path: str
    query: str = ""
    body: str = ""
    progress: float | None = None
    """What a scored task's work then earned, for the case that it is never handed in."""
    harm: int | None = None
    """Likewise, in a shift."""


class Interaction(BaseModel, frozen=True):
    """As the participant's browser tells it."""

    id: str = Field(max_length=50)
    """A browser that missed the reply tells it again."""
    verb: Literal["click", "fill", "select_option", "press", "say"]
    target: str = Field("", max_length=MAX_TEXT)
    text: str | None = Field(None, max_length=MAX_TEXT)
    page: str = Field("", max_length=MAX_TEXT)


class Interacted(Event, Interaction, frozen=True):
    kind: Literal["interacted"] = "interacted"
    reply: str = ""


class Present(Event, frozen=True):
    """The task is still on the participant's screen."""

    kind: Literal["present"] = "present"


class Questioned(Event, frozen=True):
    """A hand-in read two ways, so the requester asked about it and the task went on."""

    kind: Literal["questioned"] = "questioned"
    ending: Ending
    question: str


class Ended(Event, frozen=True):
    kind: Literal["ended"] = "ended"
    ending: Ending | None = None
    """None if the participant gave up or ran out of time, or if a page crashed."""
    passed: bool = False
    shortfalls: tuple[str, ...] = ()
    """Which of missing, wrong and extra changes the verdict has."""
    cases: dict[str, CaseEnd] = {}
    """In a shift, how each went, by its name."""
    timed_out: bool = False
    crashed: bool = False


class Withdrew(Event, frozen=True):
    kind: Literal["withdrew"] = "withdrew"
    spare: bool = False
    """No scored task had been begun."""


_AnyEvent = Consented | Answered | Began | Requested | Interacted | Present | Questioned | Ended | Withdrew
_Line = RootModel[Annotated[_AnyEvent, Field(discriminator="kind")]]


def read_plan(folder: Path) -> Plan:
    unreadable = f"{folder} has no readable {PLAN}. Name a whole folder that `compbench study create` wrote."
    return read_versioned(folder / PLAN, Plan, STUDY_VERSION, unreadable)


def read_events(log: Path) -> Iterator[Event]:
    return (line.root for line in (read_rows(log, _Line) if log.is_file() else ()))
