"""OpenAI's Responses API. The server stores nothing, so each request has the whole conversation."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, Literal

import openai
from pydantic import BaseModel

from compbench.agents.client import connection
from compbench.agents.model import Model
from compbench.agents.response_bodies import Failure, Reply, well_formed
from compbench.agents.server_errors import Defect
from compbench.agents.usage import Usage
from compbench.agents.vendors.exchange import exchange, failure_unless, with_extras
from compbench.agents.vendors.turns import Call, Json, Prompt, Result, Turn

_CALLS = ("computer_call", "function_call")
_STATUS_OF = {"server_error": 500, "rate_limit_exceeded": 429}
"""For a response that has status 200, and has failed."""


class _Part(BaseModel, extra="allow"):
    text: str = ""
    refusal: str = ""


class _Item(BaseModel, extra="allow"):
    type: str
    status: str | None = None
    content: list[_Part] | None = None
    summary: list[_Part] | None = None
    call_id: str = ""
    name: str = ""
    arguments: str = ""
    action: Any = None
    actions: Any = None
    pending_safety_checks: list[Json] | None = None


class _Details(BaseModel):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class _Counts(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None
    input_tokens_details: _Details | None = None


class _Response(BaseModel):
    status: Literal["completed", "incomplete", "failed"]
    output: list[_Item]
    error: Json | None = None
    incomplete_details: Json | None = None
    usage: _Counts | None = None


def ask(model: Model, prompt: Prompt, proven: bool) -> Turn:
    functions = [{"type": "function", **function, "strict": False} for function in prompt.functions]
    optional = {
        "temperature": model.temperature,
        "reasoning": model.reasoning_effort and {"effort": model.reasoning_effort},
        # It sends the requests of one conversation to the machine that has cached it.
        "prompt_cache_key": hashlib.sha256(json.dumps(prompt.history[0]).encode()).hexdigest()[:32],
    }
    request: Json = {
        "model": model.name,
        "max_output_tokens": model.reply_tokens,
        "tools": [prompt.toolset, *functions],
        "instructions": prompt.instructions,
        "input": prompt.history,
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "extra_body": with_extras(model, optional),
    }
    create = _client_for(model).responses.with_raw_response.create
    return exchange(model, lambda: create(**request).http_response.text, openai.APIError, _turn, proven)


def following(turn: Turn | None, results: Sequence[Result], remark: str) -> list[Json]:
    """A computer's output is only a picture, so its error is told in a message."""
    items = list(turn.items) if turn else []
    answered = list(zip([item for item in items if item["type"] in _CALLS], results, strict=True))
    errors = [result.text for call, result in answered if call["type"] == "computer_call"]
    told = "\n".join(filter(None, [*errors, remark]))
    message = [{"role": "user", "content": told}] if told else []
    return [*items, *(_output(call, result) for call, result in answered), *message]


@cache
def _client_for(model: Model) -> openai.OpenAI:
    return openai.OpenAI(**connection(model, openai.DefaultHttpxClient, _failure_in))


def _failure_in(status: int, content: str) -> Failure | None:
    judged = partial(failure_unless, _Response)
    if failure := judged(status, content):
        return failure
    response = _Response.model_validate_json(well_formed(content))
    if response.status != "failed":
        return None
    code = str((response.error or {}).get("code") or "server_error")
    return judged(_STATUS_OF.get(code, 400), json.dumps(response.error))


def _turn(content: str, seconds: float) -> Turn:
    response = _Response.model_validate_json(content)
    output = response.output
    parts = [part for item in output if item.type == "message" for part in item.content or ()]
    text = "\n".join(part.text for part in parts).strip()
    thought = "\n".join(part.text for item in output for part in item.summary or ())
    refusal = " ".join(part.refusal for part in parts).strip()
    if defect := Defect.REFUSED if refusal else _defect_of(response):
        output = [item for item in output if item.status == "completed" or item.type == "reasoning"]
        output = output if defect == Defect.CUT_OFF else []
    # The server refuses reasoning that led to nothing.
    kinds = _CALLS if defect or not text else (*_CALLS, "message")
    output = output[: max((place for place, item in enumerate(output, 1) if item.type in kinds), default=0)]
    checks = [check for item in output for check in item.pending_safety_checks or ()]
    return Turn(
        Reply(text, _usage(response.usage or _Counts(), seconds), (), defect, refusal),
        thought,
        [_call(item) for item in output if item.type in _CALLS],
        [item.model_dump(exclude_unset=True, exclude_none=True) for item in output],
        [
            f"Safety check {it.get('code') or it.get('id')}: {it.get('message') or ''}".strip()
            for it in checks
        ],
    )


def _defect_of(response: _Response) -> Defect | None:
    if response.status == "completed":
        return None
    is_filtered = (response.incomplete_details or {}).get("reason") == "content_filter"
    return Defect.FILTERED if is_filtered else Defect.CUT_OFF


def _call(item: _Item) -> Call:
    if item.type == "computer_call":
        actions = [item.action] if item.action and not item.actions else item.actions or []
        return Call(item.call_id, "computer", actions, "computer")
    with suppress(ValueError):
        return Call(item.call_id, item.name, json.loads(well_formed(item.arguments)))
    return Call(item.call_id, item.name, item.arguments)


def _usage(counts: _Counts, seconds: float) -> Usage:
    details = counts.input_tokens_details or _Details()
    return Usage(
        prompt_tokens=counts.input_tokens,
        completion_tokens=counts.output_tokens,
        cached_tokens=details.cached_tokens or 0,
        cache_write_tokens=details.cache_write_tokens or 0,
        seconds=seconds,
    )


def _output(call: Json, result: Result) -> Json:
    if call["type"] == "function_call":
        return {"type": "function_call_output", "call_id": call["call_id"], "output": result.text}
    picture = {"type": "computer_screenshot", "image_url": f"data:image/png;base64,{result.picture}"}
    output = {"type": "computer_call_output", "call_id": call["call_id"], "output": picture}
    # The browser reaches only the episode's own application, so there is nothing for a person to allow.
    checks = call.get("pending_safety_checks")
    return output | ({"acknowledged_safety_checks": checks} if checks else {})
