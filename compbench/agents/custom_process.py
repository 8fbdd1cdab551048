"""What runs in the process of a user's agent. It answers the calls of `agents.custom`.

It is a script, and does not import compbench, which would take longer than most agents do to start.
"""

import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any, Literal

import numpy  # noqa: F401  # or the first observation would import it, in the agent's time

Call = Literal["load", "begin", "act"]
Answer = Literal["returned", "raised", "server failed", "signals itself"]

OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP)
"""Those by which an operator or a scheduler ends a process."""


class _Calls:
    _factory: Callable[[], Any]
    _agent: Any

    def load(self, name: str, path: list[str]) -> bool:
        sys.path[:] = path
        self._factory = resolve_name(name)
        return callable(self._factory)

    def begin(self) -> None:
        self._agent = None  # so that two agents never hold a model at once
        self._agent = self._factory()

    def act(self, observation: dict[str, Any]) -> tuple[str, str]:
        action, info = self._agent.get_action(getattr(self._agent, "obs_preprocessor", dict)(observation))
        if not isinstance(action, str):
            raise TypeError(f"get_action returned {action!r} where an action string belongs.")
        # A subclass of str, such as an agent's enum, could not be unpickled at the other end.
        return str.__str__(action), str.__str__(str((info and info.get("think")) or ""))


def serve() -> None:
    worker, calls = Connection(int(sys.argv.pop())), _Calls()
    _announce_own_signals(worker)
    with suppress(EOFError, ConnectionError):
        while True:
            call, arguments = worker.recv()
            worker.send(_answer(getattr(calls, call), arguments))


def _answer(method: Callable[..., object], arguments: tuple[object, ...]) -> tuple[Answer, object]:
    try:
        return "returned", method(*arguments)
    except BaseException as error:  # noqa: BLE001  # the worker records it
        if (errors := sys.modules.get("compbench.errors")) and isinstance(error, errors.ServerError):
            return "server failed", str(error)
        return "raised", ("".join(traceback.format_exception_only(error)), traceback.format_exc())


def _announce_own_signals(worker: Connection) -> None:
    """An exit status does not tell who sent the signal, so the agent's own are announced beforehand."""
    itself = {"os.kill": (os.getpid(), 0, -os.getpgrp()), "os.killpg": (0, os.getpgrp())}

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in itself and arguments[0] in itself[event] and arguments[1] in OUTSIDE_SIGNALS:
            worker.send(("signals itself", None))

    sys.addaudithook(audit)


if __name__ == "__main__":
    serve()
