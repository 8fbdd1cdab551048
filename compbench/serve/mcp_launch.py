"""The one episode of `compbench mcp`. It begins when its client first asks for the goal or calls a tool."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from math import inf

from anyio import CapacityLimiter
from fastapi import HTTPException

from compbench.app.server import Server
from compbench.runs.shared_run import Reservation
from compbench.serve.application import application_of
from compbench.serve.episode import RemoteEpisode
from compbench.serve.mcp import Seat
from compbench.serve.registry import Limits, Registry
from compbench.serve.schemas import State
from compbench.serve.toolbox import tools_for


class Launch:
    def __init__(self, reservation: Reservation, registry: Registry, application: str) -> None:
        self._reservation, self._registry, self._application = reservation, registry, application
        self.seat = Seat(
            tools_for(reservation.settings, reservation.job.task), self._begun, CapacityLimiter(1)
        )
        self._episode: RemoteEpisode | None = None
        self._may_begin, self._lock = True, threading.Lock()
        self._is_staging, self._fault = False, ""

    @property
    def fault(self) -> str:
        """Why an episode that was asked for has no verdict."""
        return (self._episode and self._episode.state.error) or self._fault

    def _begun(self) -> RemoteEpisode:
        with self._lock:
            if self._may_begin:
                self._may_begin, self._is_staging = False, True
                try:
                    self._episode = self._registry.start(self._reservation.begin, self._application)
                except HTTPException as fault:
                    self._fault = fault.detail  # it is for the operator, and may quote the instance
                self._is_staging = False
            if not self._episode:
                raise HTTPException(502, "The episode could not begin, through no fault of yours.")
            return self._episode

    def close(self) -> None:
        """The client has left, and fails if it had begun and not ended."""
        was_kept_waiting = self._is_staging
        with self._lock:
            self._may_begin = False
        if self._episode and was_kept_waiting:
            self._episode.lose("The client left while the episode was being staged.")
        elif self._episode:
            self._episode.abandon()


@contextmanager
def launched(reservation: Reservation, host: str, on_end: Callable[[State], None]) -> Iterator[Launch]:
    """`host` is where an agent with its own browser finds the application."""
    registry, application = Registry(Limits(max_episodes=1, idle_seconds=inf), on_end=on_end), ""
    with ExitStack() as stack:
        if reservation.settings.browser == "own":
            application = stack.enter_context(closing(Server(application_of(registry), host))).url
        yield stack.enter_context(closing(Launch(reservation, registry, application)))
