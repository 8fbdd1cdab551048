"""A language model behind an OpenAI-compatible server."""

import base64
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ValidationError

from compbench.errors import UsageError

if TYPE_CHECKING:
    from openai import OpenAI

KEY = "OPENAI_API_KEY"
REQUESTER_KEY = "COMPBENCH_REQUESTER_KEY"
TRIES = 4

_SETTINGS = {
    "agent": {
        "key": KEY,
        "model": "--model",
        "url": "--base-url",
        "form": "--observe, --mode and --prompt-tokens",
        "less": "Lower --prompt-tokens",
        "longer": "Raise --reply-tokens",
    },
    "factory": {
        "key": KEY,
        "model": "--model",
        "url": "--base-url",
        "form": "and that it is a chat model",
        "less": "Raise the server's limit",
        "longer": "Choose a model that thinks less",
    },
    "requester": {
        "key": REQUESTER_KEY,
        "model": "--requester-model",
        "url": "--requester-url",
        "form": "and that it is a chat model",
        "less": "Raise the server's limit",
        "longer": "Choose a model that thinks less",
    },
    "judge": {
        "key": KEY,
        "model": "--model",
        "url": "--base-url",
        "form": "and that it takes a picture for each frame",
        "less": "Use --pruning, or a shorter video",
        "longer": "Raise --reply-tokens",
    },
}


class Model(BaseModel, frozen=True):
    name: str
    base_url: str
    prompt_tokens: int
    reply_tokens: int
    temperature: float | None
    """None leaves it to the server."""
    timeout: float
    compact: bool = False
    part: Literal["agent", "factory", "requester", "judge"] = "agent"
    """It decides which variable holds the key, and which options an error names."""


def default_budget(compact: bool) -> int:
    return 4000 if compact else 32_000


class Usage(BaseModel, frozen=True):
    """The tokens are None if the server does not count them."""

    prompt_tokens: int | None
    completion_tokens: int | None
    seconds: float


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage
    calls: Sequence["Function"]


class Function(BaseModel):
    name: str = ""
    arguments: str | dict[str, Any] = ""


class _Call(BaseModel):
    function: Function


class _Message(BaseModel):
    content: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Body(BaseModel):
    """What is needed of a reply. The client's own types are not validated."""

    choices: list[_Choice] = []
    usage: _Counts | None = None


class ModelFault(RuntimeError):
    """The server failed, try after try. It is no failure of the agent's."""


class ModelRefusal(UsageError):
    """No request of this run can succeed, so the run stops."""


def without_key(text: str) -> str:
    """Servers and tracebacks may quote the key, which must never be stored or shown."""
    for name in (KEY, REQUESTER_KEY):
        if len(key := os.environ.get(name, "").strip()) >= 8:
            text = text.replace(key, f"<{name}>")
    return text


def without_thought(reply: str) -> str:
    """Some servers open the reasoning in their template, so only its end is in the reply."""
    return reply.rpartition("</think>")[2].strip()


def picture_part(png: bytes) -> dict[str, Any]:
    return {
        "type": "image_url",
        "image_url": {"url": f"data:image/png;base64,{base64.b64encode(png).decode()}"},
    }


def ask(model: Model, messages: list[Any], proven: bool = False, tools: Sequence[Any] = ()) -> Reply:
    """The client retries 429s, 5xx replies and time-outs. Empty and cut-off replies are retried here.

    Once the settings are `proven` by a reply, a refused request is that page's trouble and not the run's.
    """
    for _ in range(TRIES):
        started = time.monotonic()
        body = _request(model, messages, proven, tools)
        choice = body.choices[0] if body.choices else _Choice()
        text = choice.message.content or ""
        cut_off = choice.finish_reason == "length" and "</action>" not in text
        calls = [call.function for call in choice.message.tool_calls or ()]
        if (calls or text.strip()) and not cut_off:
            usage = Usage(**dict(body.usage or _Counts()), seconds=round(time.monotonic() - started, 3))
            return Reply(text, usage, calls)
    trouble = f"cut off. {_SETTINGS[model.part]['longer']}" if cut_off else "empty or unreadable"
    raise ModelFault(f"The model's reply was {trouble}. It was asked {TRIES} times.")


def ask_once(model: Model, messages: list[Any]) -> str:
    """Whatever the model says, be it empty or cut off."""
    body = _request(model, messages, proven=False, tools=())
    return "".join(choice.message.content or "" for choice in body.choices[:1])


def _request(model: Model, messages: list[Any], proven: bool, tools: Sequence[Any]) -> _Body:
    import openai  # slow to import, and most runs have no use for it

    # OpenAI's newer models refuse the name that all other servers know.
    limit = "max_completion_tokens" if "//api.openai.com" in model.base_url else "max_tokens"
    request: dict[str, Any] = {"model": model.name, "messages": messages, limit: model.reply_tokens}
    if model.temperature is not None:
        request["temperature"] = model.temperature
    if tools:
        request["tools"] = tools
    try:
        response = _client(model).chat.completions.with_raw_response.create(**request)
    except openai.APIError as error:
        status, cause = getattr(error, "status_code", 0), " ".join(without_key(str(error)).split())[:400]
        if (remedy := _REMEDIES.get(status)) and not (proven and status in (400, 413, 422)):
            remedy = remedy.format_map(_SETTINGS[model.part])
            raise ModelRefusal(f"{model.base_url} refuses the request ({cause}). {remedy}") from None
        raise ModelFault(f"{model.base_url} keeps failing: {cause}") from None
    try:
        return _Body.model_validate_json(response.http_response.content)
    except ValidationError:
        return _Body()


_REMEDIES = {
    400: "Check {model}, {form}.",
    401: "Set {key} to a valid key.",
    402: "Add credit to the account, and repeat the command.",
    403: "Check that {key} may use this model.",
    404: "Check {model}, and that {url} ends as the server's documents say, usually in /v1.",
    413: "{less}.",
    422: "Check {model}, {form}.",
}


@cache
def _client(model: Model) -> "OpenAI":
    from openai import OpenAI

    # Local servers need no key, but the client insists on one.
    key = os.environ.get(name := _SETTINGS[model.part]["key"], "").strip() or "none"
    if not (key.isascii() and key.isprintable()):
        raise ModelRefusal(f"{name} has a character that no key has, perhaps an invisible one. Set it again.")
    return OpenAI(base_url=model.base_url, api_key=key, timeout=model.timeout, max_retries=TRIES - 1)
