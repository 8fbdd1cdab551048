"""How a worker lets a command play one episode."""

import math
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from compbench.agents.keys import secrets
from compbench.agents.steps import storable
from compbench.agents.usage import Usage, summed
from compbench.errors import UsageError, in_one_line
from compbench.harnesses.command.exits import Exit
from compbench.harnesses.command.layout import Layout, layout
from compbench.harnesses.command.process import Process
from compbench.harnesses.command.sandbox import require_sandbox, sandbox
from compbench.harnesses.command.serving import Served, served
from compbench.harnesses.command.spending import reported
from compbench.harnesses.command.variables import USAGE_FILE, require_no_secret, variables
from compbench.runs.format import Command, Job, Loss, Settings, Trace
from compbench.runs.results import total, usage_columns
from compbench.runs.workers import PATIENCE, allow, longest_wait
from compbench.task.packs.format import Packed
from compbench.task.registry import mount

_GLANCE = 60
"""Seconds between looks at whether a step has hung."""


@dataclass(frozen=True)
class CommandAttempt:
    withheld: tuple[Path, ...]
    """The run's folder and its pack, which the sandbox hides wherever they are."""
    grace: float
    """The seconds that a command has to exit in, once its episode is over."""

    def __call__(self, _: str, settings: Settings, job: Job, pack: Sequence[Packed]) -> Trace | Loss:
        mount(pack)
        _allow(settings)
        try:
            with served(settings, job) as it, TemporaryDirectory(prefix="compbench-command-") as scratch:
                exit = self._run(it, settings, Path(scratch))
                return _judged(it, exit, _usage_in(Path(scratch), job))
        except UsageError:
            raise
        except Exception as fault:  # noqa: BLE001  # the runner stores it, and begins the episode again
            return Loss(storable(in_one_line(fault)))
        finally:
            allow(None)

    def require_runnable(self, command: Command) -> None:
        require_no_secret(command.text)
        if command.sandbox != "none":
            require_sandbox(self._layout(command))

    def _layout(self, command: Command, *scratch: Path) -> Layout:
        exposed = [Path(path).absolute() for path in command.exposed]
        writable = [Path(path).absolute() for path in command.writable]
        return layout(exposed, [*writable, *scratch], self.withheld)

    def _run(self, it: Served, settings: Settings, scratch: Path) -> Exit:
        command = settings.command
        assert command
        words, box = ["/bin/sh", "-c", command.text], None
        with ExitStack() as stack:
            if command.sandbox != "none":
                box = stack.enter_context(sandbox(self._layout(command, scratch)))
                words = [*box.launcher, *words]
            masked = secrets() | {"COMPBENCH_EPISODE_TOKEN": it.episode.state.token}
            told = variables(it.episode, it.url, scratch)
            with closing(Process(words, told, masked, scratch, box.descriptors if box else ())) as process:
                self._wait(process, it, settings)
            exit = Exit(process.close(), process.stdout.whole(), process.stderr.whole())
            if box and not (box.has_run or it.outcome or exit.was_killed):
                self.require_runnable(command)
                it.episode.lose(exit.quoting("The sandbox did not start"))
            return exit

    def _wait(self, process: Process, it: Served, settings: Settings) -> None:
        """The command's time runs only while the harness is not at work on a step."""
        deadline = time.monotonic() + (settings.time_limit(it.episode.par) or math.inf)
        while not (process.has_exited or it.outcome):
            _allow(settings)
            left = deadline - time.monotonic() + it.episode.harness_seconds()
            if left <= 0:
                it.episode.fail("timeout")
                return
            _allow(settings, _GLANCE)
            process.wait(min(left, _GLANCE), unless=it.over)
        _allow(settings, self.grace)
        process.wait(self.grace)


def _allow(settings: Settings, more: float = 0) -> None:
    allow(PATIENCE + longest_wait(settings.requester) + more)


def _judged(it: Served, exit: Exit, usage: Usage | None) -> Trace | Loss:
    """Once the episode is over, how the command exits changes nothing."""
    cause, settings = storable(exit.cause()), it.episode.settings
    if exit.blames_a_server:
        it.episode.lose(cause)
    else:
        it.episode.fail("agent_error", cause)
    if isinstance(it.episode.fault, UsageError):  # such as a wrong key for the requester
        raise it.episode.fault
    outcome = it.outcome
    assert outcome
    if isinstance(outcome, Loss):
        return replace(outcome, usage=summed([outcome.usage, total([usage], settings)]))
    usages = [*(step.usage for step in outcome.steps), usage]
    row = outcome.result.model_copy(update=usage_columns(usages, settings))
    if row.status == "timeout" and not row.steps:  # it may be a false start, which keeps no files
        row = row.model_copy(update={"error": storable(exit.quoting("The command used up --timeout"))})
    trace = replace(outcome, result=row, files={"stdout.txt": exit.stdout, "stderr.txt": exit.stderr})
    if row.status == "agent_error" and exit.was_killed:
        return Loss(cause, trace.usage, bool(row.steps), trace)
    return trace


def _usage_in(scratch: Path, job: Job) -> Usage | None:
    try:
        return reported(scratch / USAGE_FILE)
    except UsageError as fault:  # the verdict is worth more than the count
        print(f"{job.task} seed {job.seed}: COMPBENCH_USAGE_FILE is left out: {fault}", file=sys.stderr)
        return None
