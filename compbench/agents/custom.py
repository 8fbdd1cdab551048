"""A user's own agent. It has a process to itself, so that an episode outlasts its crashes and hangs."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any, NoReturn

from compbench.agents import custom_process
from compbench.agents.arguments import Arguments
from compbench.agents.custom_process import OUTSIDE_SIGNALS, TIME_IS_UP, Call
from compbench.agents.reported import FIGURES, usage_in
from compbench.agents.steps import Act, Observation, storable
from compbench.agents.supervisor import Supervised
from compbench.agents.usage import Usage
from compbench.errors import ServerError, UsageError
from compbench.task.instance import Assignment
from compbench.task.move import Move

CLOSING_SECONDS = 30.0
"""What an agent's `close` has. They are no part of its time for the episode."""
UNWINDING_SECONDS = 2.0
"""An agent whose time is up is interrupted, so that it can be closed. After so long it is killed instead."""

_AGENT = (sys.executable, "-P", "-u", custom_process.__file__)
_NO_LIMIT = threading.TIMEOUT_MAX


class CannotLoad(UsageError):
    """The name leads to no agent, or to one that cannot be made."""


class Crash(Exception):
    """The agent raised, or its process ended."""

    def __init__(self, cause: str, trace: str = "") -> None:
        super().__init__(" ".join(cause.split()))
        self.told = trace or cause


class Killed(Crash):
    """Its process was killed, and not by itself as far as can be seen."""


class OutOfTime(Exception):
    """The agent has used up its seconds for the episode."""


class _Process:
    def __init__(self, arguments: Arguments) -> None:
        self.arguments = arguments
        self._calls, their_calls = Pipe()
        with their_calls:
            passed = their_calls.fileno()
            # Standard output is for the command's own results.
            self._process = Supervised([*_AGENT, str(passed)], os.environ, stdout=2, pass_fds=[passed])
        self.seconds_left = _NO_LIMIT
        self.id: int | None = None
        """Of the agent's own process, once it has loaded."""

    @property
    def is_alive(self) -> bool:
        return self._process.status is None and self._process.supervisor.poll() is None

    def call(self, call: Call, *arguments: object) -> Any:
        """The agent's time runs only while it is waited for."""
        started, answered = time.monotonic(), threading.Event()
        alarm = threading.Thread(target=self._stop_unless, args=(answered, self.seconds_left))
        alarm.start()
        try:
            with suppress(ConnectionError):  # what it said before it ended can still be read
                self._calls.send((call, arguments))
            return self._answer()
        finally:
            answered.set()
            alarm.join()
            self.seconds_left -= time.monotonic() - started
            if self.seconds_left <= 0:
                raise OutOfTime

    def _stop_unless(self, answered: threading.Event, seconds: float) -> None:
        if answered.wait(seconds):
            return
        if self.id and self.is_alive:
            with suppress(ProcessLookupError):
                os.kill(self.id, TIME_IS_UP)
        if not answered.wait(UNWINDING_SECONDS):
            self.close()

    def _answer(self) -> Any:
        signalled_itself = False
        try:
            while (told := self._calls.recv())[0] == "signals itself":
                signalled_itself = True
        except (EOFError, OSError):
            raise self._crash(signalled_itself) from None
        answer, value = told
        if answer == "returned":
            return value
        hidden = self.arguments.without_secrets
        raise Crash(*map(hidden, value)) if answer == "raised" else ServerError(hidden(value))

    def close(self) -> None:
        """It ends with all that it has started. Any thread may call this."""
        self._process.close()

    def _crash(self, signalled_itself: bool) -> Crash:
        # An interpreter that is shutting down closes its end first, and must be let to finish.
        with suppress(subprocess.TimeoutExpired):
            self._process.supervisor.wait(10)
        if (status := self._process.close()) >= 0:
            return Crash(f"The agent's process exited with status {status}.")
        number = -status
        kind = Killed if number in OUTSIDE_SIGNALS and not signalled_itself else Crash
        return kind(f"The agent's process ended on signal {number} ({signal.strsignal(number)}).")


_loaded: dict[str, _Process] = {}
"""A process serves one episode after another, so that the agent's module is imported once."""


def is_custom(name: str) -> bool:
    return ":" in name


def play(
    name: str, seconds: float | None, given: Mapping[str, Any], _: Assignment, first: Observation, step: Act
) -> NoReturn:
    """A new BrowserGym agent plays from the observations alone."""
    arguments = Arguments.of(given)
    if name not in _loaded or not _loaded[name].is_alive:
        _loaded[name] = _load(name, arguments)
    process = _loaded[name]
    process.arguments, process.seconds_left = arguments, seconds or _NO_LIMIT
    try:
        _begin(process, name)
        observation: Observation = {**first, "last_actions": ()}
        while True:
            observation = _take(*_ask(process, observation), step)
    finally:
        _end(process)


def _begin(process: _Process, name: str) -> None:
    try:
        process.call("begin", process.arguments.values)
    except Killed:
        raise
    except (Crash, OutOfTime) as error:  # a constructor sees no observation, so the episode is not at fault
        raise CannotLoad(
            f"Cannot make the agent {name!r} ({storable(str(error)) or 'it used up --timeout'}). "
            "Mend that, or lower --workers if there is no room for so many, and repeat the command."
        ) from None


def _ask(process: _Process, observation: Observation) -> tuple[list[Move], Usage | None]:
    started, hidden = time.monotonic(), process.arguments.without_secrets
    actions, reasoning, figures = process.call("act", observation, FIGURES)
    first, *others = map(hidden, actions)
    usage = usage_in(figures, seconds=round(time.monotonic() - started, 3))
    return [Move(first, hidden(reasoning)), *map(Move, others)], usage


def _take(moves: list[Move], usage: Usage | None, step: Act) -> Observation:
    """Each is a step. Those after one that fails were meant for a state that has not come about."""
    taken = list[dict[str, str]]()
    for move in moves:
        observation = step(move, None if taken else usage)
        error = observation["last_action_error"]
        result = {"result": observation["result"]} if "result" in observation else {}
        taken.append({"action": move.action, "error": error, **result})
        if error:
            break
    return {**observation, "last_actions": tuple(taken)}


def _end(process: _Process) -> None:
    """The episode is decided, so nothing that happens here may be raised."""
    is_spent, process.seconds_left = process.seconds_left <= 0, CLOSING_SECONDS
    try:
        if process.is_alive:
            process.call("end")
    except OutOfTime:
        is_spent = True
        print(f"The agent's close() was stopped after {CLOSING_SECONDS:g} s.", file=sys.stderr)
    except (Crash, ServerError) as error:
        print(f"The agent's close() failed ({storable(str(error))}).", file=sys.stderr)
    if is_spent:
        process.close()


def require_loadable(name: str, given: Mapping[str, Any]) -> None:
    try:
        _load(name, Arguments.of(given)).close()
    except Killed as killed:
        raise CannotLoad(f"Cannot load the agent {name!r}. {killed}") from None


def _load(name: str, arguments: Arguments) -> _Process:
    process = _Process(arguments)
    try:
        process.id = process.call("load", name, sys.path)
        if not process.id:
            raise CannotLoad(f"The agent {name!r} is not a class or function. Name one that makes an agent.")
        if misfit := process.call("misfit", list(arguments.values)):
            raise CannotLoad(f"Cannot make the agent {name!r} ({misfit}). Check --agent-arg.")
    except BaseException as error:
        process.close()
        if isinstance(error, Crash | ServerError) and not isinstance(error, Killed):
            remedy = "Its module must import from this folder."
            raise CannotLoad(f"Cannot load the agent {name!r} ({storable(str(error))}). {remedy}") from None
        raise
    return process
