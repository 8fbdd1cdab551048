"""One episode, played by an agent that is somewhere else."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from anyio import CapacityLimiter
from fastapi import HTTPException

from compbench.agents.steps import storable
from compbench.agents.usage import Usage
from compbench.env.episode import ServedEpisode
from compbench.env.tools.calls import declarations
from compbench.errors import UsageError, in_one_line
from compbench.runs import format
from compbench.runs.booking import Booking
from compbench.runs.recording import Recording
from compbench.serve.own_browser.tally import Tally
from compbench.serve.schemas import State, Status, View
from compbench.task.move import Move
from compbench.task.registry import get_task

Clock = Callable[[], float]
T = TypeVar("T")

LOADING_SECONDS = 3
"""How long a message waits for the page of an own browser's last click, which may have been cancelled."""

_SERVED_AS: dict[format.Status, Status] = {
    "finished": "finished",
    "step_limit": "step_limit",
    "timeout": "expired",
}
"""Any other failure is told as `abandoned`."""


class RemoteEpisode:
    """Any thread may call it. `state` and `view` are replaced whole, so reading them never waits.

    Its booking is ended before anyone is told that it is over.
    """

    def __init__(
        self,
        booking: Booking,
        application: str = "",
        clock: Clock = time.monotonic,
        on_end: Callable[["RemoteEpisode"], None] = lambda _: None,
    ) -> None:
        self._booking, self.settings, self.job = booking, booking.settings, booking.job
        try:
            recording = Recording(self.settings, self.job)
        except Exception as fault:
            booking.end(format.Loss(storable(in_one_line(fault))))
            raise
        served = recording.episode if isinstance(recording.episode, ServedEpisode) else None
        id, is_own = secrets.token_hex(8), self.settings.browser == "own"
        self.state = State(
            id=id,
            token=f"{id}.{secrets.token_urlsafe(24)}",
            observe=self.settings.observe if served else None,
            max_steps=recording.env.max_steps,
            browser=self.settings.browser if served else None,
            application_url=application + served.path if served and is_own else None,
            **self.settings.model_dump(include={"mode", "dialogue"}),
            **dict(self.job),
        )
        self.key = served.key if served else self.state.token
        self.par = recording.par
        self.tools = declarations(get_task(self.job.task).domains)
        self.turn = CapacityLimiter(1)
        """Requests queue for this, so that those which wait hold no thread that another episode needs."""
        self.fault: Exception | None = None
        """What the harness raised, if that ended the episode."""
        self._recording: Recording | None = recording
        self._tally = Tally(recording, served) if served and is_own else None
        self._harness_seconds = 0.0
        self._clock, self._on_end, self._lock = clock, on_end, threading.Lock()
        self._browsed = threading.Condition(self._lock)
        self._show(recording)
        self.touch()

    def touch(self) -> None:
        self._last_active = self._clock()

    def act(self, move: Move, usage: Usage | None = None) -> View:
        with self._lock:
            # An ending must not overtake the form that was sent just before it.
            self._browsed.wait_for(lambda: not (self._tally and self._tally.is_loading), LOADING_SECONDS)
            with self._playing() as recording:
                recording.step(move, usage)
                self._go_on(recording)
                return self.view

    def browse(self, deed: Callable[[Tally], T]) -> T:
        """Take in something that the agent does in its own browser."""
        with self._lock, self._playing() as recording:
            assert self._tally
            self._browsed.notify_all()
            result = deed(self._tally)
            self._go_on(recording)
            return result

    def harness_seconds(self) -> float:
        """How long the agent has been kept waiting so far, which is not its own time."""
        with self._lock:
            return self._harness_seconds

    def screenshot(self) -> bytes:
        with self._lock:
            if not (recording := self._recording):
                raise self._over()
            if not (name := recording.latest.screenshot):
                raise HTTPException(404, "This episode has no screenshots.")
            return recording.screenshots[name]

    def abandon(self) -> None:
        self.fail("agent_error", "The agent left before it had ended the episode.")

    def fail(self, status: format.Status, cause: str | None = None) -> None:
        """Grade the work as it stands, with no ending, unless the episode is over."""
        with self._lock:
            self._fail(status, cause)

    def expire_if_idle(self, seconds: float) -> None:
        # An episode that is in the middle of a step is not idle, and is not waited for.
        if self._lock.acquire(blocking=False):
            try:
                if self._clock() - self._last_active >= seconds:
                    self._fail("timeout", f"The agent made no request for {seconds:,.0f} s.")
            finally:
                self._lock.release()

    def lose(self, cause: str) -> None:
        """End it with no score, unless it is over. The cause is no fault of the agent's."""
        with self._lock:
            self._lose(cause)

    def _fail(self, status: format.Status, cause: str | None) -> None:
        # Nobody is left to refuse, and the state tells of a fault.
        with suppress(HTTPException), self._playing() as recording:
            if recording.steps_left:
                self._finish(recording, status, cause)
            else:  # an own browser never asked for the page of its last step
                self._finish(recording, "step_limit")

    @contextmanager
    def _playing(self) -> Iterator[Recording]:
        """The caller holds the lock."""
        if not self._recording:
            raise self._over()
        began = time.monotonic()
        try:
            yield self._recording
        except Exception as fault:
            self.fault = fault
            logging.getLogger(__name__).exception("Episode %s met a fault of the harness.", self.state.id)
            with suppress(UsageError):  # the state tells that the folder cannot be written
                self._lose(in_one_line(fault))
            # The cause is for the operator only: a grader's exception might quote the answer.
            message = "The harness failed, through no fault of yours. The episode is over, with no score."
            raise HTTPException(502, message) from fault
        finally:
            self._harness_seconds += time.monotonic() - began
            self.touch()

    def _over(self) -> HTTPException:
        return HTTPException(409, f"The episode is over ({self.state.status}).")

    def _go_on(self, recording: Recording) -> None:
        self.state = self.state.model_copy(update={"steps": recording.steps})
        if recording.status:
            self._finish(recording, recording.status)
        else:
            self._show(recording)

    def _show(self, recording: Recording) -> None:
        self.view = View.of(recording.observation, recording.latest.tree, self.state)

    def _finish(self, recording: Recording, status: format.Status, cause: str | None = None) -> None:
        trace = recording.finish(status, cause)
        self._end(recording, trace, status=_SERVED_AS.get(status, "abandoned"), verdict=trace.grading.verdict)

    def _lose(self, cause: str) -> None:
        if recording := self._recording:
            self._end(recording, recording.lost(cause), status="error", error=cause)

    def _end(self, recording: Recording, outcome: format.Trace | format.Loss, **told: object) -> None:
        self._recording = self._tally = None
        try:
            self._booking.end(outcome)
        except Exception as fault:
            told = {"status": "error", "error": in_one_line(fault)}
            raise
        finally:
            self.state = self.state.model_copy(update=told)
            self.view = View(status=self.state.status)
            try:
                recording.close()
            finally:
                self._on_end(self)
