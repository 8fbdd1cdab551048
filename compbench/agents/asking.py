"""Asking a model, and what comes of it: a reply, or an error that says whose fault it was."""

import time
from collections.abc import Sequence
from typing import Any, cast

from compbench.agents.client import FAILURE, client_for, quotable
from compbench.agents.faults import Fault, Lapse
from compbench.agents.model import TRIES, Model, ModelRefusal, Usage, without_thought
from compbench.agents.replies import Failure, Reply, reply_of
from compbench.errors import ContextOverflow, ServerError

_reasoners: set[Model] = set()
"""Those that have refused `max_tokens`. It is tried first, as many servers silently ignore the newer name."""


def ask(model: Model, messages: Sequence[Any], proven: bool = False, tools: Sequence[Any] = ()) -> Reply:
    """The model answers once, however badly. Only what is the server's fault is tried again.

    Once a reply has `proven` the settings, a request can only be rejected for what the model has done since.
    """
    started = time.monotonic()
    response = _post(model, messages, tools)
    seconds = round(time.monotonic() - started, 3)
    if not isinstance(response, Failure):
        return reply_of(response, seconds)
    fault, cause = response.fault, quotable(model, response.error)
    if fault == Fault.LIMIT_NAME and model not in _reasoners:
        _reasoners.add(model)
        return ask(model, messages, proven, tools)
    if fault == Fault.REQUEST and proven:
        fault = Lapse.REJECTED
    if isinstance(fault, Lapse):
        return Reply("", Usage(prompt_tokens=0, completion_tokens=0, seconds=seconds), (), fault, cause)
    cause, remedy = f"{response.status} {cause}".strip(), fault.value.format_map(model.options._asdict())
    if fault == Fault.SERVER:
        raise ServerError(f"{model.base_url} keeps failing: {cause}")
    if fault == Fault.OVERFLOW:
        raise ContextOverflow(f"The prompt is too long for {model.name} ({cause}). {remedy}")
    raise ModelRefusal(f"{model.base_url} refuses the request ({cause}). {remedy}")


def consult(model: Model, messages: Sequence[Any], proven: bool = False) -> Reply:
    """For a model that plays no episode. If the prompt overflows, it was the wrong model to choose."""
    try:
        return ask(model, messages, proven)
    except ContextOverflow as overflow:
        raise ModelRefusal(str(overflow)) from None


class Blocked(ServerError):
    """The model or its server will not answer what was written."""


def answer(model: Model, messages: Sequence[Any], proven: bool = False) -> str:
    """The whole text of a model that is not under test, and so is asked again if it gives none."""
    for _ in range(TRIES):
        reply = consult(model, messages, proven)
        if reply.lapse in (Lapse.REFUSED, Lapse.FILTERED, Lapse.REJECTED):
            raise Blocked(f"{model.name} gives no answer. {reply.lapse.value} {reply.cause}".strip())
        if not reply.lapse and (text := without_thought(reply.text)):
            return text
    lapse = reply.lapse or Lapse.EMPTY
    raise ServerError(f"{model.name} was asked {TRIES} times. {lapse.value} Check {model.options.model}.")


def _post(model: Model, messages: Sequence[Any], tools: Sequence[Any]) -> str | Failure:
    import openai  # slow to import, and most runs have no use for it

    limit = "max_completion_tokens" if model in _reasoners else "max_tokens"
    request: dict[str, Any] = {"model": model.name, "messages": messages}
    if model.temperature is not None:
        request["temperature"] = model.temperature
    if tools:
        request["tools"] = tools
    completions = client_for(model).chat.completions.with_raw_response
    try:
        # The client's oldest releases have no argument of the newer name.
        return str(completions.create(**request, extra_body={limit: model.reply_tokens}).text)
    except openai.APIStatusError as error:
        return cast(Failure, error.response.extensions[FAILURE])
    except openai.APIError as error:
        cause = quotable(model, f"{error} {error.__cause__ or ''}")
        raise ServerError(f"{model.base_url} keeps failing: {cause}") from None
