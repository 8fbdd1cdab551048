"""What runs in the process of a user's agent. It answers the calls of `agents.custom`.

It is a script, and does not import compbench, which would take longer than most agents do to start.
"""

import asyncio
import inspect
import os
import signal
import sys
import traceback
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any, Literal

import numpy  # noqa: F401  # or the first observation would import it, in the agent's time

Call = Literal["load", "misfit", "begin", "act", "end"]
Answer = Literal["returned", "raised", "server failed", "signals itself"]

OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP)
"""Those by which an operator or a scheduler ends a process."""
TIME_IS_UP = signal.SIGUSR2
"""Agents' libraries take SIGINT and SIGALRM for themselves."""


class _Loop:
    """One loop for the process and one task in it, as clients are bound to the first, sessions to the second.

    It stands still while plain methods run, as they may start loops of their own.
    """

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._start()

    def _start(self) -> None:
        self._jobs = asyncio.Queue[tuple[Awaitable[Any], asyncio.Future[Any]]]()
        self._task = self._loop.create_task(self._work())

    async def _work(self) -> None:
        while True:
            job, done = await self._jobs.get()
            try:
                done.set_result(await job)
            except BaseException as error:  # noqa: BLE001  # `finish` raises it
                self._task.uncancel()
                done.set_exception(error)

    def finish(self, job: Awaitable[Any]) -> Any:
        if self._task.done():  # the agent has cancelled it between two calls
            self._start()
        self._jobs.put_nowait((job, done := self._loop.create_future()))
        either: list[asyncio.Future[Any]] = [done, self._task]
        try:
            self._loop.run_until_complete(asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED))
        except BaseException:
            if not done.done():  # it was interrupted, and must unwind before the agent is closed
                self._task.cancel()
                self._loop.run_until_complete(asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED))
            raise
        return (done if done.done() else self._task).result()

    def run_until_readable(self, connection: Connection) -> None:
        """Meanwhile the agent's own tasks go on, such as one that keeps a socket alive."""
        self._loop.add_reader(connection, self._loop.stop)
        self._loop.run_forever()
        self._loop.remove_reader(connection)


class _Calls:
    _factory: Callable[..., Any]
    _agent: Any = None
    _is_acting = False
    loop: _Loop | None = None

    def load(self, name: str, path: list[str]) -> int | None:
        """The process's id, if the name is of something that can be called."""
        sys.path[:] = path
        self._factory = resolve_name(name)
        return os.getpid() if callable(self._factory) else None

    def misfit(self, names: Sequence[str]) -> str:
        """Why the factory cannot be called with these arguments, if that can be seen beforehand."""
        try:
            # A decorator may supply arguments, so what it wraps says nothing.
            signature = inspect.signature(self._factory, follow_wrapped=False)
        except ValueError:  # a class that is written in C may have none
            return ""
        try:
            signature.bind_partial(**dict.fromkeys(names))
            signature.bind(**dict.fromkeys(names))
        except TypeError as error:
            return f"{error}; it takes {', '.join(signature.parameters) or 'no arguments'}"
        return ""

    def begin(self, arguments: Mapping[str, Any]) -> None:
        async def in_the_loop() -> Any:  # some clients cannot be made outside one
            return self._factory(**arguments)

        is_async = inspect.iscoroutinefunction(getattr(self._factory, "get_action", None))
        self._agent = self._awaited(in_the_loop() if is_async else self._factory(**arguments))

    def act(self, observation: dict[str, Any], figures: Sequence[str]) -> tuple[list[str], str, object]:
        """The actions, the reasoning, and those of the figures that the agent reports."""
        self._is_acting = True
        try:
            prepared = self._awaited(getattr(self._agent, "obs_preprocessor", dict)(observation))
            actions, info = _unpacked(self._awaited(self._agent.get_action(prepared)))
        finally:
            self._is_acting = False
        action_set = getattr(self._agent, "action_set", None)
        if getattr(action_set, "multiaction", False) and "tools" not in observation:
            actions = [call for action in actions for call in _calls_in(action)]
        return actions, str.__str__(str(info.get("think") or "")), _reported(info, figures)

    def end(self) -> None:
        agent, self._agent = self._agent, None  # so that two agents never hold a model at once
        if close := getattr(agent, "close", None):
            self._awaited(close())

    def interrupt(self, *_: object) -> None:
        if self._is_acting:
            raise KeyboardInterrupt("The agent has used up its time.")

    def _awaited(self, result: Any) -> Any:
        if not inspect.isawaitable(result):
            return result
        self.loop = self.loop or _Loop()
        return self.loop.finish(result)


def _unpacked(returned: Any) -> tuple[list[str], Any]:
    match returned:
        case [action, info] if not info or hasattr(info, "get"):
            actions = action if isinstance(action, list | tuple) else [action]
        case _:
            raise TypeError(f"get_action returned {returned!r:.200}, and not an action and an info mapping.")
    if not (actions and all(isinstance(each, str) for each in actions)):
        raise TypeError(f"get_action returned {action!r:.200} where an action string belongs, or a list.")
    # A subclass of str, such as an agent's enum, could not be unpickled at the other end.
    return list(map(str.__str__, actions)), info or {}


def _calls_in(action: str) -> list[str]:
    """As BrowserGym reads several in one string. Any other string is for the environment to judge."""
    from browsergym.core.action.parsers import highlevel_action_parser  # the action set has imported it
    from pyparsing import ParseBaseException

    try:
        calls = highlevel_action_parser.parse_string(action, parse_all=True).as_list()
    except (ParseBaseException, SyntaxError, ValueError, RecursionError):
        return [action]
    return [f"{name}({', '.join(map(repr, given))})" for name, given in calls] if calls[1:] else [action]


def _reported(info: Any, figures: Sequence[str]) -> dict[str, str]:
    """As text, since a number may be of any library's class."""
    sources = [info, stats] if isinstance(stats := info.get("stats"), Mapping) else [info]
    return {name: f"{it!s:.40}" for each in sources for name in figures if (it := each.get(name)) is not None}


def serve() -> None:
    worker, calls = Connection(int(sys.argv.pop())), _Calls()
    _announce_own_signals(worker)
    signal.signal(TIME_IS_UP, calls.interrupt)
    with suppress(EOFError, ConnectionError):
        while True:
            if calls.loop:
                calls.loop.run_until_readable(worker)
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
