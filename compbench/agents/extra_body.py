"""The fields that a user adds to each request to a model."""

import json

from compbench.agents.keys import holds_key
from compbench.errors import UsageError

_FORM = """--extra-body is a JSON object, such as '{"top_p": 0.9}'"""
_OWN = ("messages", "input", "system", "instructions", "tools", "stream", "n")
_OPTION_FOR = {
    "model": "--model",
    **dict.fromkeys(("max_tokens", "max_completion_tokens", "max_output_tokens"), "--reply-tokens"),
    "temperature": "--temperature",
    "reasoning_effort": "--reasoning-effort",
}


def checked_body(text: str) -> str:
    """The text to store, which is the same however the object was spaced."""
    try:
        body = json.loads(text)
        stored = json.dumps(body, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{_FORM} ({error}).") from None
    if not isinstance(body, dict):
        raise UsageError(f"{_FORM}.")
    for name in body:
        if name in _OWN:
            raise UsageError(f"--extra-body cannot set {name}, as the agent relies on its own.")
        if name in _OPTION_FOR:
            raise UsageError(f"--extra-body cannot set {name}. Use {_OPTION_FOR[name]}.")
    if holds_key(body):
        raise UsageError("--extra-body seems to hold a key, and it is stored with the run. Leave that out.")
    return stored
