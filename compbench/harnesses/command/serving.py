"""One episode behind the agent's routes, in the worker that plays it."""

import math
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fastapi import HTTPException

from compbench.runs.booking import Booking
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.serve.episode import RemoteEpisode
from compbench.serve.registry import Limits, Registry
from compbench.serve.server import serving


@dataclass(frozen=True)
class Served:
    episode: RemoteEpisode
    url: str
    over: socket.socket
    """It can be read once the episode is over, so that one call waits for that and for a process."""
    _outcomes: list[Trace | Loss]

    @property
    def outcome(self) -> Trace | Loss | None:
        return next(iter(self._outcomes), None)


@contextmanager
def served(settings: Settings, job: Job) -> Iterator[Served]:
    outcomes, (over, bell) = list[Trace | Loss](), socket.socketpair()
    # A command has a time limit for the whole episode, however long it thinks between requests.
    registry = Registry(Limits(max_episodes=1, idle_seconds=math.inf), on_end=lambda _: bell.close())
    with over, bell, serving(registry, operator=None) as (url, application):
        try:
            episode = registry.start(lambda: Booking(settings, job, outcomes.append), application)
        except HTTPException as refusal:
            raise refusal.__cause__ or refusal from None
        yield Served(episode, url, over, outcomes)
