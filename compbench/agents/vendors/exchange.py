"""One request through a vendor's SDK. Faults are judged as the chat agent's are."""

import json
import time
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel

from compbench.agents.client import failure_behind, reply_after
from compbench.agents.model import Model
from compbench.agents.response_bodies import Failure, failure_in, well_formed
from compbench.agents.vendors.turns import Json, Turn


def exchange(
    model: Model,
    post: Callable[[], str],
    api_error: type[Exception],
    read: Callable[[str, float], Turn],
    proven: bool,
) -> Turn:
    started = time.monotonic()
    try:
        content = post()
    except api_error as error:
        seconds = round(time.monotonic() - started, 3)
        return Turn(reply_after(model, failure_behind(model, error), proven, seconds))
    return read(well_formed(content), round(time.monotonic() - started, 3))


def failure_unless(kind: type[BaseModel], status: int, content: str) -> Failure | None:
    """An answer of another kind is the server's fault, unless it holds an error that says otherwise."""
    if status < 300:
        try:
            kind.model_validate_json(well_formed(content))
        except ValueError:
            return failure_in(status, content) or Failure(502, f"This is no answer of that API: {content}")
        return None
    return failure_in(status, content)


def with_extras(model: Model, fields: Mapping[str, Any]) -> Json:
    """The optional fields of a request. The user's own win, and an object of theirs adds to one of ours."""
    body = {name: value for name, value in fields.items() if value is not None}
    for name, extra in json.loads(model.extra_body or "{}").items():
        both_objects = isinstance(extra, dict) and isinstance(body.get(name), dict)
        body[name] = body[name] | extra if both_objects else extra
    return body
