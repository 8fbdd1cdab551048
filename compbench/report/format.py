"""What a report holds. `--json` prints it, and every other output is drawn from it."""

from typing import Literal

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

Measure = Literal[
    "episodes",
    "errors",
    "missing",
    "success",
    "family_mean",
    "progress",
    "side_effects",
    "false_claims",
    "step_limit",
    "timeout",
    "context_overflow",
    "agent_error",
    "steps",
    "prompt_tokens",
    "completion_tokens",
    "model_seconds",
    "protocol_opened",
    "paired_l2",
    "paired_l3",
    "drop",
    "pass@k",
    "pass^k",
    "passed_always",
    "passed_once",
    "paired_first",
    "paired_this",
    "change",
    "gained",
    "lost",
    "shared_success",
    "gap",
    "seconds",
]
By = Literal["level", "skill", "family", "company", "held_out", "budget", "protocol", "k"]
RANGE = ("at_least", "at_most")


class Figure(BaseModel, frozen=True):
    """One number about one level of one run. Rates are fractions."""

    run: str
    level: int
    measure: Measure
    by: By
    group: str
    """Which skill, family and so on. Empty for a whole level."""
    value: float | None
    """None if missing episodes leave it open."""
    low: float | None
    high: float | None
    instances: int
    at_least: float | None = None
    at_most: float | None = None
    """The range that the missing episodes allow. A figure that has a value is written without it."""

    @property
    def ends(self) -> list[float]:
        """The value, or the two ends of the range."""
        return [end for end in (self.value, self.at_least, self.at_most) if end is not None]

    @model_serializer(mode="wrap")
    def _written(self, write: SerializerFunctionWrapHandler) -> dict[str, object]:
        unwritten = () if self.value is None else RANGE
        return {name: value for name, value in write(self).items() if name not in unwritten}


class Fault(BaseModel, frozen=True):
    status: str
    message: str
    episodes: int


class About(BaseModel, frozen=True):
    label: str
    folders: list[str]
    benchmark_version: int
    people: bool
    """Whether it is a study, which has no step limit."""
    observe: str
    step_limits: dict[int, int]
    faults: list[Fault]
    """The commonest last lines of `error`."""


class Published(BaseModel, frozen=True):
    who: str
    success: dict[int, float]
    """By level."""
    source: str
    measured_on: Literal["ServiceNow"] = "ServiceNow"


class Report(BaseModel, frozen=True):
    runs: list[About]
    warnings: list[str]
    figures: list[Figure]
    published: list[Published]
