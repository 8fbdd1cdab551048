"""The options of an agent in Python."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import JsonValue
from typer import Option

from compbench.agents.arguments import read_arguments

_HELP = "For your own agent's constructor. VALUE is JSON, text, or env:VARIABLE for a key. May be repeated."


@dataclass(frozen=True)
class AgentOptions:
    agent_arg: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help=_HELP)] = None

    def arguments(self) -> dict[str, JsonValue]:
        return read_arguments(self.agent_arg or ())
