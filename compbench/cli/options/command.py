"""The options of an agent that is a command line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from compbench.cli.options import YEAR
from compbench.errors import UsageError
from compbench.runs.format import Command
from compbench.runs.workers import Attempt

GRACE = 30


@dataclass(frozen=True)
class CommandOptions:
    command: Annotated[str | None, Option(help="In place of --agent: start this for each episode.")] = None
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="For --command: let it see all that you can, answers too.")
    ] = False
    expose: Annotated[
        list[Path] | None, Option(exists=True, help="For --command: show it this path too. May be repeated.")
    ] = None
    writable: Annotated[
        list[Path] | None, Option(exists=True, help="For --command: as --expose, and its changes there last.")
    ] = None
    grace: Annotated[
        int | None,
        Option(min=0, max=YEAR, help=f"For --command: seconds to exit after an episode. By default {GRACE}."),
    ] = None

    def chosen(self) -> Command | None:
        if not (self.command or "").strip():
            if self.no_sandbox or self.expose or self.writable or self.grace is not None:
                raise UsageError("--no-sandbox, --expose, --writable and --grace are for --command.")
            return None
        if self.no_sandbox and (self.expose or self.writable):
            raise UsageError(
                "With --no-sandbox the command has every path. Leave out --expose and --writable."
            )
        return Command(
            text=self.command or "",
            sandbox="none" if self.no_sandbox else "bubblewrap",
            exposed=tuple(map(str, self.expose or ())),
            writable=tuple(map(str, self.writable or ())),
        )

    def attempt(self, out: Path, pack: Path | None) -> Attempt | None:
        """How a worker plays an episode, if the agent is a command. What cannot work is refused here."""
        if not (command := self.chosen()):
            return None
        from compbench.harnesses.command.attempt import CommandAttempt  # it brings in BrowserGym

        withheld = tuple(path.absolute() for path in (out, pack) if path)
        attempt = CommandAttempt(withheld, GRACE if self.grace is None else self.grace)
        attempt.require_runnable(command)
        return attempt
