"""The options of an agent that is a command line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from compbench.runs.format import Command
from compbench.runs.workers import Attempt


@dataclass(frozen=True)
class CommandOptions:
    command: Annotated[str | None, Option(help="In place of --agent: start this for each episode.")] = None

    def chosen(self) -> Command | None:
        return Command(text=self.command) if self.command else None

    def attempt(self, out: Path) -> Attempt | None:
        """How a worker plays an episode, if the agent is a command. What cannot work is refused here."""
        return None
