"""What a report holds. `--json` prints it, and every other output is drawn from it."""

from typing import Literal

from pydantic import BaseModel

Measure = Literal[
    "episodes",
    "errors",
    "success",
    "family_mean",
    "progress",
    "side_effects",
    "false_claims",
    "step_limit",
    "timeout",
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


class Figure(BaseModel, frozen=True):
    """One number about one level of one run. Rates are fractions."""

    run: str
    level: int
    measure: Measure
    by: By
    group: str
    """Which skill, family and so on. Empty for a whole level."""
    value: float
    low: float | None
    high: float | None
    instances: int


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
