"""The Chrome DevTools Protocol over a pair of pipes.

One thread reads the pipe and sorts messages into the inbox of the channel that they concern. All else happens
on the caller's thread, so a window's state needs no locks and works in any thread or event loop.
"""

import itertools
import re
import socket
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

import orjson

Json = dict[str, Any]

_REPLY = re.compile(rb'\{"id":(\d+)')
_DOCUMENT_GONE = re.compile(
    "context was destroyed|navigated or closed|Cannot find (default execution )?context|Session with given id"
)


class BrowserError(RuntimeError):
    """A fault of the harness, never of the agent: the browser died, a page crashed or a deadline passed."""


class DocumentGoneError(BrowserError):
    """The page navigated or closed before it could answer, or a new tab has no document yet."""


@dataclass
class Request:
    """A command that has been sent. Send several before asking for any result, and they overlap."""

    channel: "Channel"
    method: str
    session: str | None
    reply: bytes | None = None

    def result(self) -> Json:
        closed = self.channel.closed_sessions
        self.channel.wait_until(lambda: self.reply is not None or self.session in closed, self.method)
        if self.reply is None:
            raise DocumentGoneError(f"The tab closed during {self.method}.")
        message = orjson.loads(self.reply)
        if error := message.get("error"):
            kind = DocumentGoneError if _DOCUMENT_GONE.search(error["message"]) else BrowserError
            raise kind(f"{self.method} failed: {error['message']}")
        result: Json = message["result"]
        return result


class Channel:
    """One window's share of the connection: its replies and its events, in the order they were sent."""

    def __init__(self, connection: "Connection", seconds: float, on_event: Callable[[Json], None]) -> None:
        self.connection = connection
        self.inbox: SimpleQueue[tuple[Request, bytes] | Json | None] = SimpleQueue()
        self.closed_sessions: set[str] = set()
        self._on_event = on_event
        self._seconds = seconds
        self.restart_clock()

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + self._seconds

    def send(self, method: str, session: str | None = None, /, **params: object) -> Request:
        request = Request(self, method, session)
        self.connection.write(request, params)
        return request

    def wait_until(self, condition: Callable[[], bool], awaited: str) -> None:
        while not condition():
            if (remaining := self._deadline - time.monotonic()) <= 0:
                raise BrowserError(f"The deadline of {self._seconds:g} s passed while waiting for {awaited}.")
            try:
                message = self.inbox.get(timeout=remaining)
            except Empty:
                continue
            if message is None:
                raise BrowserError("The browser has died.")
            if isinstance(message, tuple):
                request, reply = message
                request.reply = reply
            else:
                self._on_event(message)


class Connection:
    """The pipes to one browser, shared by every window in it."""

    def __init__(self, commands: socket.socket, messages: socket.socket) -> None:
        self.alive = True
        self._commands = commands
        self._messages = messages
        self._writing = threading.Lock()
        self._numbers = itertools.count(1)
        self._unanswered: dict[int, Request] = {}
        self._listeners: dict[str, Channel] = {}  # by the id of a browser context or of a session
        threading.Thread(target=self._read, name="compbench-browser", daemon=True).start()

    def listen(self, context: str, channel: Channel) -> None:
        """Give a channel the events of every tab that opens in a browser context."""
        self._listeners[context] = channel

    def forget(self, channel: Channel) -> None:
        for key, listener in self._listeners.copy().items():
            if listener is channel:
                self._listeners.pop(key, None)
        for number, request in self._unanswered.copy().items():
            if request.channel is channel:
                self._unanswered.pop(number, None)

    def write(self, request: Request, params: Json) -> None:
        number = next(self._numbers)
        self._unanswered[number] = request
        if not self.alive:
            raise BrowserError("The browser has died.")
        message = {"id": number, "method": request.method, "params": params}
        if request.session:
            message["sessionId"] = request.session
        try:
            with self._writing:
                self._commands.sendall(orjson.dumps(message) + b"\0")
        except OSError as error:
            raise BrowserError(f"The browser has died or stopped reading: {error}.") from error

    def disown(self) -> None:
        """Close a forked child's copies of the pipes, which would keep the parent's browser running."""
        self.alive = False
        self._commands.close()
        self._messages.close()

    def _read(self) -> None:
        try:
            for message in self._incoming():
                self._deliver(message)
        finally:
            self.disown()
            waiting = {request.channel for request in self._unanswered.copy().values()}
            for channel in waiting.union(self._listeners.copy().values()):
                channel.inbox.put(None)

    def _incoming(self) -> Iterator[bytes]:
        pieces: list[bytes] = []
        while chunk := self._messages.recv(1 << 18):
            *endings, rest = chunk.split(b"\0")
            for ending in endings:
                yield b"".join([*pieces, ending])
                pieces.clear()
            pieces.append(rest)

    def _deliver(self, message: bytes) -> None:
        # A reply can run to a megabyte; whoever asked for it parses it, while this thread reads on.
        if reply := _REPLY.match(message):
            if request := self._unanswered.pop(int(reply[1]), None):
                request.channel.inbox.put((request, message))
            return
        event = orjson.loads(message)
        params = event.get("params", {})
        if event["method"] == "Target.attachedToTarget":
            if channel := self._listeners.get(params["targetInfo"]["browserContextId"]):
                self._listeners[params["sessionId"]] = channel
        else:
            channel = self._listeners.get(event.get("sessionId") or params.get("sessionId"))
        if channel:
            channel.inbox.put(event)
