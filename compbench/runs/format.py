"""What a run folder holds. docs/runs.md describes it for other programs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, JsonValue

from compbench.agents.model import Model
from compbench.agents.prices import Prices
from compbench.agents.usage import Usage
from compbench.env.browser import Observe
from compbench.grading.verdict import Grading
from compbench.task.task import Mode

FORMAT_VERSION = 2

TIME_LIMIT = 3600
"""The seconds that an agent or a person has for an episode, by default."""
TIME_PER_PAR = 36
"""By default, a shift's par allows an agent two steps for each of its own, and each has 18 s as at L3."""

PEOPLE = "people"
"""The agent of a study."""

Status = Literal["finished", "step_limit", "timeout", "context_overflow", "agent_error", "error"]
Browser = Literal["server", "own"]

_LONGEST_TERM = 30

USAGE_COLUMNS = tuple(name for name in Usage.model_fields if name not in ("seconds", "requests"))


class Command(BaseModel, frozen=True):
    """An agent that is a command line."""

    text: str
    sandbox: Literal["bubblewrap", "none"] = "bubblewrap"
    exposed: tuple[str, ...] = ()
    """Paths that the sandbox shows besides its usual ones."""
    writable: tuple[str, ...] = ()
    """Those in which the command's changes last."""


class Settings(BaseModel, frozen=True):
    mode: Mode = "browser"
    observe: Observe = "full"
    browser: Browser = "server"
    """Whether the agent brings its own."""
    max_steps: int | None = None
    """None for each level's default."""
    timeout: float | None = None
    """The seconds that a user's own agent has for an episode, not counting the harness's."""
    timeout_per_par: float = 0
    """The seconds that it has besides, for each step of a shift's par."""
    give_protocol: bool = False
    dialogue: bool = False
    model: Model | None = None
    requester: Model | None = None
    """The model that plays the requester in a dialogue, if one does."""
    command: Command | None = None
    agent_arguments: dict[str, JsonValue] = {}
    """For the constructor of an agent in Python."""
    prices: Prices | None = None
    """Those that the user gave."""
    max_cost: float | None = None
    """The dollars at which the latest command was to stop."""
    mistakes: float = 0
    """How often the oracle slips, where it can."""
    coordinates: bool = False
    """The oracle uses mouse and keyboard, and no bids."""
    indicator: bool = False
    """People were shown when a task was solved."""

    def time_limit(self, par: int) -> float | None:
        return self.timeout and self.timeout + self.timeout_per_par * par

    @property
    def shown(self) -> str:
        if self.browser == "own":
            return "its own browser"
        return "tool results" if self.mode == "tools" else self.observe

    @property
    def is_unconfined(self) -> bool:
        """The agent had a shell, and no sandbox kept it from the answers."""
        return bool(self.command and self.command.sandbox == "none")

    @property
    def variant(self) -> list[str]:
        """In a few words each, what tells two runs of one model or agent apart."""
        terms = [_argument(name, value) for name, value in self.agent_arguments.items()]
        if model := self.model:
            terms += [model.api] * (model.api != "chat")
            terms += [f"{model.reasoning_effort} effort"] * bool(model.reasoning_effort)
        return terms + ["no sandbox"] * self.is_unconfined


def _argument(name: str, value: JsonValue) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"{name}={text if len(text) <= _LONGEST_TERM else text[: _LONGEST_TERM - 1] + '…'}"


class Job(BaseModel, frozen=True):
    """One episode to play."""

    task: str
    seed: int
    repeat: int = 0

    @property
    def job(self) -> "Job":
        """The episode alone, of a row that tells more."""
        return Job(task=self.task, seed=self.seed, repeat=self.repeat)


class Manifest(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    benchmark_version: int
    agent: str
    settings: Settings
    jobs: tuple[Job, ...]
    open_plan: bool = False
    """The jobs were not fixed beforehand. Each joined as it was asked for."""
    started: str
    versions: dict[str, str]

    @property
    def player(self) -> str:
        """The model's name, or else the agent's."""
        return self.settings.model.name if self.settings.model else self.agent


class Result(Job, frozen=True):
    """A row of results.jsonl. After an `error` there is no verdict, so `success` and `progress` are None."""

    fingerprint: str | None = None
    level: int
    skill: str
    family: str
    company: str
    mode: Mode = "browser"
    dialogue: bool = False
    status: Status
    success: bool | None = None
    progress: float | None = None
    ending: Literal["done", "answer", "infeasible", "gave_up"] | None = None
    """How the agent ended the episode, if it did."""
    side_effects: int | None = None
    """How many changes the verdict counts as extra."""
    protocol_opened: bool | None = None
    """At L3, whether the edition in force was opened."""
    harm: int | None = None
    """In a shift, how many cases and other records had a wrong action that cannot be undone."""
    par: int | None = None
    """The steps in which the oracle works the shift, in this mode."""
    steps: int = 0
    seconds: float = 0.0
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    model_seconds: float | None = None
    """With the tokens, summed over the steps of all its attempts. None if the agent does not tell."""
    cost: float | None = None
    """In US dollars, likewise. None if that of any step is not known."""
    priced_by: str | None = None
    actions: tuple[str, ...] = ()
    attempts: int = 1
    """More than one if a server or the harness failed and the episode was begun again."""
    error: str | None = None
    participant: str | None = None
    pack: str | None = None

    @property
    def usage(self) -> Usage | None:
        told = {name: getattr(self, name) for name in USAGE_COLUMNS}
        is_untold = {*told.values(), self.model_seconds} == {None}
        return None if is_untold else Usage(**told, seconds=self.model_seconds or 0)

    @property
    def cause(self) -> str:
        """The last line of its error, or else its status."""
        return (self.error or "").strip().rpartition("\n")[2] or self.status


class Discarded(Job, frozen=True):
    """A row of discarded.jsonl: an attempt that is in no score."""

    error: str
    usage: Usage | None = None
    false_start: bool = False
    """The agent failed before its first action, and the run was stopped as a wrong call."""
    trial: bool = False
    """One step of an episode that has its row, played to see whether the agent can still act."""


class Step(BaseModel, frozen=True):
    """An observation, and the action taken on it. The last observation of an episode has none."""

    url: str
    tree: str | None
    screenshot: str | None
    """The name of a file in the episode's folder."""
    last_action_error: str
    reply: str
    """What the requester said to the last action."""
    result: str | None = None
    """In tool mode, what the last call gave. It takes the place of the address, the tree and the picture."""
    action: str | None = None
    reasoning: str = ""
    notes: str = ""
    slip: bool = False
    """The oracle made this mistake on purpose."""
    usage: Usage | None = None
    element: tuple[str, ...] | None = None
    """In an agent's own browser, the XPath of what the action was done to, after that of its frame if any."""
    at: float | None = None
    """In a study, the seconds on task until this action."""


@dataclass(frozen=True)
class Trace:
    """A played episode, on its way from a worker to the folder."""

    result: Result
    grading: Grading
    steps: Sequence[Step]
    screenshots: Mapping[str, bytes]
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Others for the episode's folder, such as what a command printed."""

    @property
    def usage(self) -> Usage | None:
        return self.result.usage


@dataclass(frozen=True)
class Loss:
    """An attempt at an episode that gave no result, through no fault of the agent's."""

    cause: str
    usage: Usage | None = None
    acted: bool = False
    crash: Trace | None = None
    """If the agent's process alone was killed, the episode as it stood."""
