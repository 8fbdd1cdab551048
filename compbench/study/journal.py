"""All that a participant has done, as a file that only grows. Everything else is derived from it."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from compbench.errors import UsageError
from compbench.grading.ending import Ending
from compbench.study.paperwork import MAX_TEXT

Shortfall = Literal["missing", "wrong", "extra"]


class _Event(BaseModel, frozen=True):
    at: float = Field(default_factory=lambda: round(time.time(), 3))


class Consented(_Event, frozen=True):
    kind: Literal["consented"] = "consented"
    text: str


class Answered(_Event, frozen=True):
    kind: Literal["answered"] = "answered"
    answers: dict[str, str]


class Began(_Event, frozen=True):
    kind: Literal["began"] = "began"
    fingerprint: str


class Requested(_Event, frozen=True):
    """A request to the application. Served again in order, these give the same world."""

    kind: Literal["requested"] = "requested"
    method: str
    path: str
    query: str = ""
    body: str = ""
    progress: float | None = None
    """What a scored task's work then earned, for the case that it is never handed in."""


class Interaction(BaseModel, frozen=True):
    """As the participant's browser tells it."""

    id: str = Field(max_length=50)
    """A browser that missed the reply tells it again."""
    verb: Literal["click", "fill", "press", "say"]
    target: str = Field("", max_length=MAX_TEXT)
    text: str | None = Field(None, max_length=MAX_TEXT)
    page: str = Field("", max_length=MAX_TEXT)


class Interacted(_Event, Interaction, frozen=True):
    kind: Literal["interacted"] = "interacted"
    reply: str = ""


class Present(_Event, frozen=True):
    """The task is still on the participant's screen."""

    kind: Literal["present"] = "present"


class Questioned(_Event, frozen=True):
    """A hand-in read two ways, so the requester asked about it and the task went on."""

    kind: Literal["questioned"] = "questioned"
    ending: Ending
    question: str


class Ended(_Event, frozen=True):
    kind: Literal["ended"] = "ended"
    ending: Ending | None
    """None if the participant gave up or ran out of time, or if a page crashed."""
    passed: bool
    shortfalls: tuple[Shortfall, ...]
    timed_out: bool = False
    crashed: bool = False


class Withdrew(_Event, frozen=True):
    kind: Literal["withdrew"] = "withdrew"
    spare: bool = False
    """No scored task had been begun."""


Event = Consented | Answered | Began | Requested | Interacted | Present | Questioned | Ended | Withdrew
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


def line_of(event: Event) -> bytes:
    return f"{event.model_dump_json()}\n".encode()


def read_journal(file: Path) -> Iterator[Event]:
    if not file.exists():
        return
    with file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.endswith(b"\n"):  # it is still being written, or the server was killed
                return
            try:
                yield _EVENT.validate_json(line)
            except ValidationError:
                raise UsageError(f"Line {number} of {file} is damaged. Mend or remove it.") from None
