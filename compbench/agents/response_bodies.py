"""The body of a server's response, in the shapes that servers give it. The client's own types check none."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field

from compbench.agents.server_errors import Defect, Fault, fault_of
from compbench.agents.usage import Usage

_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
"""The finish reasons by which a server owns up."""
_FINISHES = {
    "length": Defect.CUT_OFF,
    "model_length": Defect.CUT_OFF,
    "content_filter": Defect.FILTERED,
    "function_call_filter": Defect.MALFORMED,
    "refusal": Defect.REFUSED,
}


def _as_text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


_Text = Annotated[str, BeforeValidator(_as_text)]


def _as_amount(value: object) -> float | None:
    """Figures beyond the standard ones come in many shapes, and an odd one must not spoil the reply."""
    return value if isinstance(value, int | float) and 0 <= value < math.inf else None


_Amount = Annotated[float | None, BeforeValidator(_as_amount)]


def _first_of(*paths: str) -> Any:
    return Field(None, validation_alias=AliasChoices(*(AliasPath(*path.split(".")) for path in paths)))


class Function(BaseModel):
    name: _Text = ""
    arguments: _Text = ""


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage
    calls: Sequence[Function] = ()
    defect: Defect | None = None
    """It spoils what the reply left unfinished. A whole action before it stands."""
    cause: str = ""
    """The server's or the model's own words for the defect."""
    message: dict[str, Any] = field(default_factory=dict)
    """As the server gave it."""


@dataclass(frozen=True)
class Failure:
    status: int
    error: str
    fault: Fault | Defect = Fault.SERVER


class _Call(BaseModel, extra="allow"):
    function: Annotated[Function, BeforeValidator(lambda function: function or {})] = Function()


class _Message(BaseModel, extra="allow"):
    content: Any = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None

    def part(self, kind: str) -> str:
        """Content is text, or a list of parts, among which the reasoning may be."""
        parts = self.content if isinstance(self.content, list) else [self.content]
        typed = (each if isinstance(each, dict) else {"text": each} for each in parts)
        return "".join(_as_text(each.get(kind)) for each in typed if each.get("type", kind) == kind)


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: _Text = ""
    error: Any = None


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: _Amount = None
    cached: _Amount = _first_of(
        "prompt_tokens_details.cached_tokens",
        "prompt_cache_hit_tokens",  # DeepSeek
        "cached_tokens",  # Kimi
    )
    written: _Amount = _first_of(
        "prompt_tokens_details.cache_write_tokens",  # OpenRouter
        "cache_creation_input_tokens",  # LiteLLM
    )
    cost: _Amount = _first_of("cost.total_cost", "cost")  # Perplexity, OpenRouter
    is_byok: Any = None
    """OpenRouter's `cost` is then its fee alone, and the user pays the vendor besides."""
    vendors_cost: _Amount = _first_of("cost_details.upstream_inference_cost")

    def usage(self, seconds: float) -> Usage:
        prompt, completion, cost = self.prompt_tokens, self.completion_tokens, self.cost
        if prompt is not None and completion is not None and self.total_tokens:
            # Some servers count the reasoning only in the total, and it is paid for as output.
            completion = max(completion, int(self.total_tokens) - prompt)
        if self.is_byok and cost is not None:
            cost = None if self.vendors_cost is None else cost + self.vendors_cost
        cached, written = (None if it is None else int(it) for it in (self.cached, self.written))
        return Usage(
            prompt_tokens=prompt,
            completion_tokens=completion,
            cached_tokens=cached,
            cache_write_tokens=written,
            cost=cost,
            seconds=seconds,
        )


class _Body(BaseModel):
    choices: list[_Choice | None] | None = None
    usage: _Counts | None = None
    error: Any = None

    @property
    def choice(self) -> _Choice | None:
        return next(iter(self.choices or ()), None)


def failure_in(status: int, content: str) -> Failure | None:
    """A gateway that has sent its 200 can only put the error, with its true status, in the body."""
    if status >= 300:
        return Failure(status, content, fault_of(status, content))
    try:
        body = _body(content)
    except ValueError:
        body = _Body()
    if error := body.error or (body.choice and body.choice.error):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        return failure_in(int(code) if re.fullmatch(r"[45]\d\d", code) else 502, _as_text(error))
    if body.choice and body.choice.finish_reason in _BROKEN_OFF:
        return Failure(502, f"The server broke off the reply: {body.choice.finish_reason}")
    # With no choice but with tokens counted, the model ran and had nothing to say.
    if not (body.choice or (body.usage and body.usage.prompt_tokens)):
        return Failure(502, f"This is no chat completion: {content}")
    return None


def reply_of(content: str, seconds: float) -> Reply:
    body = _body(content)
    choice = body.choice or _Choice()
    message = choice.message or _Message()
    text, calls = message.part("text"), [call.function for call in message.tool_calls or ()]
    refusal = message.refusal or message.part("refusal")
    defect = Defect.REFUSED if refusal else _FINISHES.get(choice.finish_reason.partition(":")[0])
    usage = (body.usage or _Counts()).usage(seconds)
    return Reply(text, usage, calls, defect, refusal, message.model_dump(exclude_none=True))


def _body(content: str) -> _Body:
    return _Body.model_validate_json(well_formed(content))


def well_formed(content: str) -> str:
    """A model can emit half a surrogate pair, which no request and no file can hold."""
    return re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(json.loads(content), ensure_ascii=False))
