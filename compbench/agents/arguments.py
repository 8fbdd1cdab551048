"""What the constructor of a user's agent is given. The manifest has it all, so a key is only named there."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from compbench.agents.keys import holds_key, without_key
from compbench.errors import UsageError

_FROM_A_VARIABLE = re.compile(r"env:([A-Za-z_]\w*)")


@dataclass(frozen=True)
class Arguments:
    values: Mapping[str, Any] = field(repr=False)
    variables: tuple[str, ...]
    """Those of the environment that were read."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        read = {name: variable for name, value in stored.items() if (variable := _variable_in(value))}
        values = dict(stored)
        for name, variable in read.items():
            if variable not in os.environ:
                raise UsageError(f"--agent-arg {name} is to be read from {variable}, which is not set.")
            values[name] = os.environ[variable]
        return cls(values, tuple(read.values()))

    def without_secrets(self, text: str) -> str:
        return without_key(text, self.variables)


def read_arguments(pairs: Iterable[str]) -> dict[str, Any]:
    """From NAME=VALUE, as they are stored. No error quotes a value, which may be a key."""
    arguments: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not (equals and name.isidentifier()):
            raise UsageError("--agent-arg takes NAME=VALUE, where NAME is a parameter of the constructor.")
        if name in arguments:
            raise UsageError(f"--agent-arg {name} is given twice.")
        arguments[name] = value = _value_of(name, text)
        if not _variable_in(value) and holds_key(value, name):
            raise UsageError(
                f"--agent-arg {name} seems to hold a key, and arguments are stored with the run. "
                f"Put it in an environment variable, and give {name}=env:VARIABLE."
            )
    return arguments


def _value_of(name: str, text: str) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = text
    try:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:  # the manifest would hold something else, and the run could not be resumed
        raise UsageError(f"--agent-arg {name} must be UTF-8, and its numbers finite.") from None
    return value


def _variable_in(value: Any) -> str | None:
    return found[1] if isinstance(value, str) and (found := _FROM_A_VARIABLE.fullmatch(value)) else None
