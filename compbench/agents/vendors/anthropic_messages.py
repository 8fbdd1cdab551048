"""Anthropic's Messages API."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any, Literal

import anthropic
from pydantic import BaseModel

from compbench.agents.client import connection
from compbench.agents.model import Model
from compbench.agents.response_bodies import Reply
from compbench.agents.server_errors import Defect
from compbench.agents.usage import Usage
from compbench.agents.vendors.exchange import exchange, failure_unless, with_extras
from compbench.agents.vendors.turns import Call, Json, Prompt, Result, Turn

_BREAKPOINT = {"cache_control": {"type": "ephemeral"}}
_DEFECTS = {
    "max_tokens": Defect.CUT_OFF,
    "refusal": Defect.REFUSED,
    "schema_enforcement_failed": Defect.MALFORMED,
}


class _Block(BaseModel, extra="allow"):
    type: str
    text: str = ""
    thinking: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    toolset_name: str | None = None


class _Counts(BaseModel):
    input_tokens: int
    """Only those that the cache neither gave nor took."""
    output_tokens: int
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None


class _Message(BaseModel):
    role: Literal["assistant"]
    content: list[_Block]
    stop_reason: str
    stop_details: Json | None = None
    usage: _Counts


def ask(model: Model, prompt: Prompt, proven: bool) -> Turn:
    tools = [
        {"name": each["name"], "description": each["description"], "input_schema": each["parameters"]}
        for each in prompt.functions
    ]
    request: Json = {
        "model": model.name,
        "max_tokens": model.reply_tokens,
        "tools": [prompt.toolset, *tools] if prompt.toolset else tools,
        "system": [{"type": "text", "text": prompt.instructions, **_BREAKPOINT}],
        "messages": _with_breakpoints(prompt.history),
        "extra_body": with_extras(model, {"temperature": model.temperature, **_effort(model)}),
    }
    create = _client_for(model).messages.with_raw_response.create
    return exchange(model, lambda: create(**request).http_response.text, anthropic.APIError, _turn, proven)


def following(turn: Turn | None, results: Sequence[Result], remark: str) -> list[Json]:
    answers = map(_tool_result, turn.calls if turn else (), results)
    said = [{"role": "assistant", "content": list(turn.items)}] if turn and turn.items else []
    return [*said, {"role": "user", "content": [*answers, *_text(remark)]}]


@cache
def _client_for(model: Model) -> anthropic.Anthropic:
    judge = partial(failure_unless, _Message)
    return anthropic.Anthropic(**connection(model, anthropic.DefaultHttpxClient, judge), open_telemetry=False)


def _effort(model: Model) -> Json:
    if model.reasoning_effort is None:
        return {}
    if model.reasoning_effort == "none":
        return {"thinking": {"type": "disabled"}}
    return {"thinking": {"type": "adaptive"}, "output_config": {"effort": model.reasoning_effort}}


def _with_breakpoints(history: Sequence[Json]) -> list[Json]:
    """One where this request ends, and one where the last did, as the server looks back only a little way."""
    messages = list(history)
    for index in [index for index, each in enumerate(messages) if each["role"] == "user"][-2:]:
        *before, last = messages[index]["content"]
        messages[index] = {"role": "user", "content": [*before, last | _BREAKPOINT]}
    return messages


def _turn(content: str, seconds: float) -> Turn:
    message = _Message.model_validate_json(content)
    if message.stop_reason == "model_context_window_exceeded":
        return Turn(Reply("", _usage(message.usage, seconds)), overflowed=True)
    defect = _DEFECTS.get(message.stop_reason)
    # The server refuses an empty text, even one of its own.
    blocks = [block for block in message.content if block.type != "text" or block.text.strip()]
    text = "\n".join(block.text.strip() for block in blocks if block.type == "text")
    thought = "\n".join(block.thinking for block in blocks if block.thinking)
    if defect:
        whole = [place for place, block in enumerate(blocks[:-1], 1) if block.type == "tool_use"]
        blocks = blocks[: whole[-1]] if whole and defect == Defect.CUT_OFF else []
    calls = [Call(it.id, it.name, it.input, it.toolset_name) for it in blocks if it.type == "tool_use"]
    items = [block.model_dump(exclude_unset=True) for block in blocks] if calls or text else []
    cause = str((message.stop_details or {}).get("explanation") or "")
    return Turn(Reply(text, _usage(message.usage, seconds), (), defect, cause), thought, calls, items)


def _usage(counts: _Counts, seconds: float) -> Usage:
    read, written = counts.cache_read_input_tokens or 0, counts.cache_creation_input_tokens or 0
    return Usage(
        prompt_tokens=counts.input_tokens + read + written,
        completion_tokens=counts.output_tokens,
        cached_tokens=read,
        cache_write_tokens=written,
        seconds=seconds,
    )


def _tool_result(call: Call, result: Result) -> Json:
    content = _text(result.text)
    if result.picture:
        source = {"type": "base64", "media_type": "image/png", "data": result.picture}
        content.append({"type": "image", "source": source})
    if result.state:
        content.append(result.state)
    block = {"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": result.failed}
    return block | ({"toolset_name": call.toolset} if call.toolset else {})


def _text(text: str) -> list[Json]:
    return [{"type": "text", "text": text}] if text else []
