"""What is sent and received. All of it is public, and described in docs/serve.md."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

from compbench.env.browser import Observe
from compbench.work.registry import get_task
from compbench.work.splits import TRAIN_SEEDS
from compbench.work.verdict import Verdict

Browser = Literal["server", "own"]
Status = Literal["running", "finished", "step_limit", "expired", "error"]


class NewEpisode(BaseModel, frozen=True, strict=True, extra="forbid"):
    task: Annotated[str, Field(max_length=200)]
    seed: Annotated[int, Field(ge=0, lt=TRAIN_SEEDS.stop)] | None = None
    observe: Observe = "full"
    max_steps: Annotated[int, Field(ge=1, le=10_000)] | None = None
    browser: Browser = "server"

    @field_validator("task")
    @classmethod
    def _exists(cls, task: str) -> str:
        return get_task(task).id


class Move(BaseModel, frozen=True, strict=True, extra="forbid"):
    action: str


class State(BaseModel, frozen=True):
    """What the operator may know."""

    id: str
    token: str
    task: str
    seed: int
    observe: Observe
    max_steps: int
    browser: Browser
    application_url: str | None = None
    status: Status = "running"
    steps: int = 0
    verdict: Verdict | None = None
    error: str | None = None


class Message(BaseModel, frozen=True):
    role: str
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
