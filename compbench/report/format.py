"""What a report holds. `--json` prints it, and every other output is drawn from it."""

from typing import Literal

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

Count = Literal["episodes", "errors", "missing", "unpriced", "passed_always", "passed_once", "gained", "lost"]
Success = Literal["success", "family_mean", "shared_success", "pass@k", "pass^k"]
Conduct = Literal["progress", "side_effects", "false_claims", "protocol_opened"]
Stop = Literal["step_limit", "timeout", "context_overflow", "agent_error"]
Cost = Literal[
    "steps",
    "prompt_tokens",
    "cached_tokens",
    "cache_write_tokens",
    "completion_tokens",
    "model_seconds",
    "cost",
]
Paired = Literal["paired_l2", "paired_l3", "drop", "paired_first", "paired_this", "change", "gap"]
CaseCount = Literal["cases", "wrong_cases", "undecided"]
Pace = Literal["pace", "steps_over_par", "tokens_per_case", "cost_per_case", "seconds_per_case"]
OfShifts = Literal[CaseCount, Pace, "horizon", "fitted", "error_rate", "accuracy", "harm", "harm_rate"]
Measure = Literal[Count, Success, Conduct, Stop, Cost, Paired, OfShifts, "seconds", "cost_per_success"]
Trait = Literal["kind", "twist", "near_miss", "event", "position", "quarter"]
"""What sets some cases of a shift apart."""
ByShift = Literal["role", "size", "shared", Trait]
By = Literal["level", "skill", "family", "company", "held_out", "budget", "protocol", "k", ByShift]
RANGE = ("at_least", "at_most")
BY_PAR = "twice par plus 100"
"""A shift's own step limit, in words."""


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
    words: str | None = None
    """Only a horizon has them, as it may be no number: "above 256". An end that is open is then None."""

    @property
    def ends(self) -> list[float]:
        """The value, or the two ends of the range."""
        return [end for end in (self.value, self.at_least, self.at_most) if end is not None]

    @model_serializer(mode="wrap")
    def _written(self, write: SerializerFunctionWrapHandler) -> dict[str, object]:
        unwritten = [*(() if self.value is None else RANGE), *(() if self.words else ["words"])]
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
    step_limits: dict[int, int | None]
    """By level. None where each shift has its own."""
    spent: float | None
    """The US dollars of all its episodes and discarded attempts. None unless each has a cost."""
    spent_at_least: float | None
    """Those of the ones that have. None if there are none."""
    priced_by: list[str]
    faults: list[Fault]
    """The commonest last lines of `error`."""


class Published(BaseModel, frozen=True):
    """Other people's figures, from the benchmark that compbench follows."""

    who: str
    success: dict[int, float]
    """By level."""
    source: str = "arXiv 2403.07718 and 2407.05291"
    measured_on: Literal["ServiceNow"] = "ServiceNow"


PUBLISHED = [
    Published(who="GPT-4o", success={1: 0.427, 2: 0.03, 3: 0}),
    Published(who="GPT-4o with vision", success={1: 0.418, 2: 0.038, 3: 0}),
    Published(who="Claude 3.5 Sonnet", success={1: 0.564, 2: 0.391, 3: 0.004}, source="AgentLab's journal"),
    Published(who="People", success={2: 0.939, 3: 0.939}),
    Published(who="People, planning", success={2: 1, 3: 0.875}),
    Published(who="People, retrieval", success={2: 1, 3: 1}),
    Published(who="People, reasoning", success={2: 0.846, 3: 1}),
    Published(who="People, memory", success={2: 0.917, 3: 0.917}),
    Published(who="People, infeasible", success={2: 1, 3: 0.875}),
]


class Report(BaseModel, frozen=True):
    runs: list[About]
    warnings: list[str]
    figures: list[Figure]
    frontier: dict[int, list[str]]
    """By level, the runs that no other beats in both success and cost, cheapest first."""
    published: list[Published] = PUBLISHED

    @property
    def has_only_shifts(self) -> bool:
        """Their success depends on the sizes played, so the horizon then comes before the level's."""
        skills = {figure.group for figure in self.figures if figure.by == "skill"}
        return skills == {"shift"}
