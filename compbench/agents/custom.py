"""A user's own agent. It has a process to itself, so that an episode outlasts its crashes and hangs."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any, NoReturn

from compbench.agents import custom_process, supervisor
from compbench.agents.custom_process import OUTSIDE_SIGNALS, Call
from compbench.agents.steps import Act, Observation, storable
from compbench.errors import ServerError, UsageError
from compbench.task.instance import Assignment
from compbench.task.move import Move

_AGENT = (sys.executable, "-P", "-u", custom_process.__file__)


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
    def __init__(self) -> None:
        self._calls, their_calls = Pipe()
        self._lifeline, their_lifeline = socket.socketpair()
        with their_calls, their_lifeline:
            self._supervisor = subprocess.Popen(
                [sys.executable, "-P", supervisor.__file__, *_AGENT, str(their_calls.fileno())],
                stdin=their_lifeline.fileno(),
                stdout=2,  # standard output is for the command's own results
                pass_fds=[their_calls.fileno()],
                start_new_session=True,
            )
        self._ending = threading.Lock()
        self._status: int | None = None
        self.seconds_left = threading.TIMEOUT_MAX

    @property
    def is_alive(self) -> bool:
        return self._status is None and self._supervisor.poll() is None

    def call(self, call: Call, *arguments: object) -> Any:
        """The agent's time runs only while it is waited for."""
        started, alarm = time.monotonic(), threading.Timer(self.seconds_left, self.close)
        alarm.start()
        try:
            with suppress(ConnectionError):  # what it said before it ended can still be read
                self._calls.send((call, arguments))
            return self._answer()
        finally:
            alarm.cancel()
            self.seconds_left -= time.monotonic() - started
            if self.seconds_left <= 0:
                self.close()
                raise OutOfTime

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
        raise Crash(*value) if answer == "raised" else ServerError(value)

    def close(self) -> None:
        """It ends with all that it has started. Any thread may call this."""
        with self._ending:
            if self._status is None:
                with suppress(OSError):
                    self._lifeline.shutdown(socket.SHUT_WR)
                with self._lifeline:
                    self._status = int(self._lifeline.recv(16) or -signal.SIGKILL)
                with suppress(ProcessLookupError, PermissionError):  # in case the supervisor was killed
                    os.killpg(self._supervisor.pid, signal.SIGKILL)
                self._supervisor.wait()

    def _crash(self, signalled_itself: bool) -> Crash:
        # An interpreter that is shutting down closes its end first, and must be let to finish.
        with suppress(subprocess.TimeoutExpired):
            self._supervisor.wait(10)
        self.close()
        assert self._status is not None
        if self._status >= 0:
            return Crash(f"The agent's process exited with status {self._status}.")
        number = -self._status
        kind = Killed if number in OUTSIDE_SIGNALS and not signalled_itself else Crash
        return kind(f"The agent's process ended on signal {number} ({signal.strsignal(number)}).")


_loaded: dict[str, _Process] = {}
"""A process serves one episode after another, so that the agent's module is imported once."""


def is_custom(name: str) -> bool:
    return ":" in name


def play(name: str, seconds: float | None, _: Assignment, observation: Observation, step: Act) -> NoReturn:
    """A new BrowserGym agent plays from the observations alone."""
    if name not in _loaded or not _loaded[name].is_alive:
        _loaded[name] = _load(name)
    process = _loaded[name]
    process.seconds_left = seconds or threading.TIMEOUT_MAX
    try:
        process.call("begin")
    except Killed:
        raise
    except (Crash, OutOfTime) as error:  # a constructor sees no observation, so the episode is not at fault
        raise CannotLoad(
            f"Cannot make the agent {name!r} ({storable(str(error)) or 'it used up --timeout'}). "
            "Mend that, or lower --workers if there is no room for so many, and repeat the command."
        ) from None
    while True:
        observation = step(Move(*process.call("act", observation)))


def require_loadable(name: str) -> None:
    try:
        _load(name).close()
    except Killed as killed:
        raise CannotLoad(f"Cannot load the agent {name!r}. {killed}") from None


def _load(name: str) -> _Process:
    process = _Process()
    try:
        if not process.call("load", name, sys.path):
            raise CannotLoad(f"The agent {name!r} is not a class or function. Name one that makes an agent.")
    except BaseException as error:
        process.close()
        if isinstance(error, Crash | ServerError) and not isinstance(error, Killed):
            remedy = "Its module must import from this folder."
            raise CannotLoad(f"Cannot load the agent {name!r} ({storable(str(error))}). {remedy}") from None
        raise
    return process
