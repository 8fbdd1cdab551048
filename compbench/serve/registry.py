"""The episodes that a server holds: how many, and for how long."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from secrets import compare_digest

from fastapi import HTTPException

from compbench.errors import UsageError, in_one_line
from compbench.runs.booking import Booking
from compbench.serve.episode import Clock, RemoteEpisode
from compbench.serve.schemas import State


@dataclass(frozen=True)
class Limits:
    max_episodes: int
    idle_seconds: float
    kept_episodes: int = 10_000
    kept_seconds: float = 24 * 3600
    sweep_seconds: float = 1


class Registry:
    """Its lock guards only the bookkeeping, and is never held while an episode starts, steps or ends."""

    def __init__(
        self, limits: Limits, clock: Clock = time.monotonic, on_end: Callable[[State], None] = lambda _: None
    ) -> None:
        self.limits, self._clock, self._on_end = limits, clock, on_end
        self._lock = threading.Lock()
        self._places = threading.Semaphore(limits.max_episodes)
        self._by_id: dict[str, RemoteEpisode] = {}
        self._running: dict[str, RemoteEpisode] = {}  # by key, which is all that the application knows
        self._ended_at: dict[str, float] = {}  # by id, oldest first

    def start(self, book: Callable[[], Booking], application: str) -> RemoteEpisode:
        """An episode is booked only if there is room for it."""
        if not self._places.acquire(blocking=False):
            limit = f"The server runs at most {self.limits.max_episodes} episodes at once."
            raise HTTPException(429, f"{limit} Finish or delete one, or raise --max-episodes.")
        try:
            episode = RemoteEpisode(book(), application, self._clock, self._retire)
        except Exception as fault:
            self._places.release()
            if isinstance(fault, HTTPException):
                raise
            logging.getLogger(__name__).exception("An episode did not start.")
            message = f"The harness could not start the episode. {in_one_line(fault)}"
            raise HTTPException(502, message) from fault
        with self._lock:
            self._by_id[episode.state.id] = self._running[episode.key] = episode
        return episode

    def with_id(self, id: str) -> RemoteEpisode:
        if episode := self._by_id.get(id):
            return episode
        raise HTTPException(404, "There is no such episode. It may have been deleted, or ended long ago.")

    def with_token(self, token: str) -> RemoteEpisode | None:
        """Its agent's use of the token keeps an episode alive."""
        episode = self._by_id.get(token.partition(".")[0])
        if episode and compare_digest(token.encode(), episode.state.token.encode()):
            episode.touch()
            return episode
        return None

    def with_key(self, key: str) -> RemoteEpisode | None:
        """Work in the application keeps an episode alive, as requests to the API do."""
        if episode := self._running.get(key):
            episode.touch()
        return episode

    def delete(self, episode: RemoteEpisode) -> None:
        episode.abandon()
        with self._lock:
            self._forget(episode.state.id)

    def sweep(self) -> None:
        """Expire idle episodes, and forget those that ended long ago."""
        for episode in self._running.copy().values():
            episode.expire_if_idle(self.limits.idle_seconds)
        with self._lock:
            while self._ended_at:
                id, ended_at = next(iter(self._ended_at.items()))
                recent = self._clock() - ended_at < self.limits.kept_seconds
                if recent and len(self._ended_at) <= self.limits.kept_episodes:
                    break
                self._forget(id)

    def close(self) -> None:
        for episode in self._running.copy().values():
            with suppress(UsageError):  # it is missing from the folder all the same
                episode.lose("The server was stopped.")

    def _retire(self, episode: RemoteEpisode) -> None:
        with self._lock:
            del self._running[episode.key]
            self._places.release()
            self._ended_at[episode.state.id] = self._clock()
        with suppress(OSError):  # a log that nobody reads any more must not spoil the reply to an ending
            self._on_end(episode.state)

    def _forget(self, id: str) -> None:
        self._by_id.pop(id, None)
        self._ended_at.pop(id, None)
