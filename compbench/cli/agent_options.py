"""The options of an agent in Python."""

from dataclasses import dataclass

from pydantic import JsonValue


@dataclass(frozen=True)
class AgentOptions:
    def arguments(self) -> dict[str, JsonValue]:
        return {}
