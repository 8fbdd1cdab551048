"""What is sent and received. All of it is public, and described in docs/serve.md."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from compbench.agents.steps import Observation
from compbench.agents.usage import Usage
from compbench.env.browser import Observe
from compbench.grading.verdict import Verdict
from compbench.runs.format import Browser, Settings
from compbench.task import move
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.task import Mode
from compbench.task.version import BENCHMARK_VERSION

Status = Literal["running", "finished", "step_limit", "expired", "abandoned", "error"]
Tokens = Annotated[int, Field(ge=0, le=10**12)]


class EpisodeOptions(BaseModel, frozen=True, strict=True, extra="forbid"):
    """An instance, and the terms on which it is played."""

    task: Annotated[str, Field(max_length=200)]
    seed: Annotated[int, Field(ge=0, lt=TRAIN_SEEDS.stop)] | None = None
    mode: Mode = "browser"
    dialogue: bool = False
    max_steps: Annotated[int, Field(ge=1, le=1_000_000)] | None = None

    @field_validator("task")
    @classmethod
    def _exists(cls, task: str) -> str:
        return get_task(task).id

    @model_validator(mode="after")
    def _suits_the_task(self) -> Self:
        (task := get_task(self.task)).require(self.mode, self.dialogue)
        task.require_seed(self.seed)
        return self


class NewEpisode(EpisodeOptions, frozen=True):
    observe: Observe = "full"
    browser: Browser = "server"

    @model_validator(mode="after")
    def _suits_the_mode(self) -> Self:
        if self.mode == "tools" and (given := self.model_fields_set & {"observe", "browser"}):
            raise ValueError(f"Tool mode has no browser. Leave out {' and '.join(sorted(given))}.")
        return self

    @property
    def settings(self) -> Settings:
        observe = "text" if self.mode == "tools" else "full" if self.browser == "own" else self.observe
        return Settings(observe=observe, **self.model_dump(exclude={"task", "seed", "observe"}))


class ToldUsage(BaseModel, frozen=True, strict=True, extra="forbid", allow_inf_nan=False):
    """What the agent's model used for a move."""

    prompt_tokens: Tokens | None = None
    cached_tokens: Tokens | None = None
    cache_write_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None
    cost: Annotated[float, Field(ge=0, le=1e6)] | None = None
    seconds: Annotated[float, Field(ge=0, le=1e9)] = 0


class Move(BaseModel, frozen=True, strict=True, extra="forbid"):
    action: str
    reasoning: str = ""
    usage: ToldUsage | None = None

    @property
    def taken(self) -> tuple[move.Move, Usage | None]:
        return move.Move(self.action, self.reasoning), Usage(**dict(self.usage)) if self.usage else None


class State(BaseModel, frozen=True):
    """What the operator may know."""

    id: str
    token: str
    task: str
    seed: int
    repeat: int
    mode: Mode
    dialogue: bool
    observe: Observe | None
    max_steps: int
    browser: Browser | None
    application_url: str | None = None
    status: Status = "running"
    steps: int = 0
    verdict: Verdict | None = None
    error: str | None = None
    benchmark_version: int = BENCHMARK_VERSION


class Message(BaseModel, frozen=True):
    role: Literal["assistant", "user"]
    message: str


class Tab(BaseModel, frozen=True):
    title: str
    url: str
    active: bool


class View(BaseModel, frozen=True):
    """What the agent may know. Once the episode is over, that is its status alone."""

    status: Status
    goal: str | None = None
    chat: tuple[Message, ...] | None = None
    """What was said after the goal."""
    steps_left: int | None = None
    last_action_error: str | None = None
    application_url: str | None = None
    url: str | None = None
    tabs: tuple[Tab, ...] | None = None
    tree: str | None = None
    result: str | None = None
    """In tool mode, the last call's. It is empty before the first."""

    @classmethod
    def of(cls, seen: Observation, tree: str | None, state: State) -> Self:
        pages = zip(seen.get("open_pages_titles", ()), seen.get("open_pages_urls", ()), strict=True)
        tabs = tuple(
            Tab(title=title, url=url, active=index == seen["active_page_index"].item())
            for index, (title, url) in enumerate(pages)
        )
        return cls(
            status="running",
            # The first two messages are the greeting and the goal.
            chat=tuple(
                Message(role="user" if said["role"] == "user" else "assistant", message=said["message"])
                for said in seen["chat_messages"][2:]
            ),
            steps_left=state.max_steps - state.steps,
            application_url=state.application_url,
            tabs=tabs or None,
            tree=tree,
            **{key: seen.get(key) for key in ("goal", "last_action_error", "url", "result")},
        )
