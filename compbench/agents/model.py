"""A language model behind a server, and its settings."""

import base64
import re
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from compbench.agents.keys import ANTHROPIC_KEY, KEY, REQUESTER_KEY
from compbench.errors import UsageError

TRIES = 4
REPLY_TOKENS, REPLY_SECONDS = 4096, 300

Api = Literal["chat", "anthropic", "anthropic-browser", "anthropic-computer", "openai-computer"]
Points = Literal["pixels", "grid"]


class Options(NamedTuple):
    """How a command's user sets a model up, in the words of a remedy."""

    key: str = KEY
    model: str = "--model"
    url: str = "--base-url"
    form: str = "and that it is a chat model"
    less: str = "Raise the server's limit"


_FIELDS = "--temperature, --reply-tokens, --reasoning-effort and --extra-body"
_OPTIONS = {
    "agent": Options(
        form=f"--observe, --mode, {_FIELDS}",
        less="Lower --prompt-tokens or --reply-tokens, or raise the server's limit",
    ),
    "factory": Options(),
    "requester": Options(REQUESTER_KEY, "--requester-model", "--requester-url"),
    "judge": Options(
        form="and that it takes a picture for each frame", less="Use --pruning, or a shorter video"
    ),
}


def key_for(api: Api) -> str:
    """The variable that holds an agent's key."""
    return ANTHROPIC_KEY if api.startswith("anthropic") else KEY


def default_budget(compact: bool) -> int:
    return 4000 if compact else 32_000


class Model(BaseModel, frozen=True):
    name: str
    base_url: str
    prompt_tokens: int = default_budget(compact=False)
    reply_tokens: int = REPLY_TOKENS
    temperature: float | None = None
    """None leaves it to the server."""
    timeout: float = REPLY_SECONDS
    compact: bool = False
    api: Api = "chat"
    points: Points = "pixels"
    picture_width: int | None = None
    """The width to which screenshots are scaled for it."""
    reasoning_effort: str | None = None
    extra_body: str | None = None
    """More fields for each request, as the text of a JSON object."""
    part: Literal["agent", "factory", "requester", "judge"] = "agent"
    """It decides which variable holds the key, and which options an error names."""

    @property
    def options(self) -> Options:
        if self.api == "chat":
            return _OPTIONS[self.part]
        form = f"that it takes --api {self.api}, and {_FIELDS}"
        return _OPTIONS[self.part]._replace(key=key_for(self.api), form=form)


class ModelRefusal(UsageError):
    """No request of this run can succeed, so the run stops."""


def without_thought(reply: str) -> str:
    """Some servers open the reasoning in their template, so only its end is in the reply."""
    return re.sub(r"(?s)<think>.*?(?:</think>|\Z)", "", reply).rpartition("</think>")[2].strip()


def picture_part(png: bytes) -> dict[str, Any]:
    encoded = base64.b64encode(png).decode()
    return {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{encoded}"}}
