"""One episode, played by an agent that is somewhere else."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from anyio import CapacityLimiter
from fastapi import HTTPException
from PIL import Image

from compbench.env.base import BaseEnvironment, Observation
from compbench.env.environment import Environment, Windowless
from compbench.env.episode import ServedEpisode
from compbench.env.pictures import png
from compbench.env.tools.calls import declarations
from compbench.env.tools.environment import ToolEnvironment
from compbench.errors import in_one_line
from compbench.serve.schemas import NewEpisode, State, Status, View
from compbench.task.registry import get_task

Clock = Callable[[], float]


class RemoteEpisode:
    """Any thread may call it. `state` and `view` are replaced whole, so reading them never waits."""

    def __init__(
        self, wanted: NewEpisode, application: str, clock: Clock, on_end: Callable[["RemoteEpisode"], None]
    ) -> None:
        kind = Windowless if wanted.browser == "own" else Environment
        build = ToolEnvironment if wanted.mode == "tools" else partial(kind, observe=wanted.observe)
        env = build(wanted.task, max_steps=wanted.max_steps, dialogue=wanted.dialogue)
        with ExitStack() as unless_it_starts:
            unless_it_starts.callback(env.close)
            observation, _ = env.reset(seed=wanted.seed)
            unless_it_starts.pop_all()
        assert env.episode
        served = env.episode if isinstance(env.episode, ServedEpisode) else None
        id = secrets.token_hex(8)
        self.state = State(
            id=id,
            token=f"{id}.{secrets.token_urlsafe(24)}",
            seed=env.episode.instance.seed,
            observe=wanted.observe if served else None,
            max_steps=env.max_steps,
            browser=wanted.browser if served else None,
            application_url=application + served.path if served and wanted.browser == "own" else None,
            **wanted.model_dump(include={"task", "mode", "dialogue"}),
        )
        self.key = served.key if served else self.state.token
        self.tools = declarations(get_task(wanted.task).domains)
        self.turn = CapacityLimiter(1)
        """Requests queue for this, so that those which wait hold no thread that another episode needs."""
        self._env: BaseEnvironment[Any] | None = env
        self._clock, self._on_end, self._lock = clock, on_end, threading.Lock()
        self._show(observation)
        self.touch()

    def touch(self) -> None:
        self._last_active = self._clock()

    def act(self, action: str) -> View:
        with self._lock, self._playing() as env:
            observation, _, terminated, truncated, _ = env.step(action)
            self.state = self.state.model_copy(update={"steps": self.state.steps + 1})
            if terminated or truncated:
                self._end("finished" if terminated else "step_limit")
            else:
                self._show(observation)
            return self.view

    def abandon(self) -> None:
        with self._lock:
            self._fail("abandoned")

    def screenshot(self) -> bytes:
        pixels = self._pixels
        if self.state.status != "running":
            raise self._over()
        if pixels is None:
            raise HTTPException(404, "This episode has no screenshots.")
        return png(Image.fromarray(pixels))

    def expire_if_idle(self, seconds: float) -> None:
        # An episode that is in the middle of a step is not idle, and is not waited for.
        if self._lock.acquire(blocking=False):
            try:
                if self._clock() - self._last_active >= seconds:
                    self._fail("expired")
            finally:
                self._lock.release()

    def close(self) -> None:
        """The server is stopping, which is no fault of the agent's."""
        with self._lock:
            self._end("error", error="The server was stopped.")

    def _fail(self, status: Status) -> None:
        """Grade the work as it stands, with no ending, unless the episode is over."""
        # Nobody is left to refuse, and the state tells of a fault.
        with suppress(HTTPException), self._playing():
            self._end(status)

    @contextmanager
    def _playing(self) -> Iterator[BaseEnvironment[Any]]:
        """The caller holds the lock."""
        if not self._env:
            raise self._over()
        try:
            yield self._env
        except Exception as fault:
            logging.getLogger(__name__).exception("Episode %s met a fault of the harness.", self.state.id)
            self._end("error", error=in_one_line(fault))
            # The cause is for the operator only: a grader's exception might quote the answer.
            message = "The harness failed, through no fault of yours. The episode is over, with no score."
            raise HTTPException(502, message) from fault
        finally:
            self.touch()

    def _over(self) -> HTTPException:
        return HTTPException(409, f"The episode is over ({self.state.status}).")

    def _show(self, observation: Observation) -> None:
        self._pixels: Any = observation.get("screenshot")
        self.view = View.of(observation, self.state)

    def _end(self, status: Status, error: str | None = None) -> None:
        if env := self._env:
            verdict = env.episode.end(None).verdict if env.episode and not error else None
            self.state = self.state.model_copy(update={"status": status, "verdict": verdict, "error": error})
            self.view, self._pixels, self._env = View(status=status), None, None
            try:
                env.close()
            finally:
                self._on_end(self)
