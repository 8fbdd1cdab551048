"""What a participant can do. Each deed is in the journal before its page is sent."""

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing

from starlette.responses import Response

from compbench.errors import UsageError
from compbench.grading.ending import NOTHING_TO_ADD, Ending
from compbench.grading.verdict import Grading
from compbench.runs.files import append, replace_file, writing
from compbench.runs.format import Result, Settings
from compbench.runs.results import result_of
from compbench.study import journal
from compbench.study.journal import (
    Began,
    Ended,
    Event,
    Interacted,
    Interaction,
    Present,
    Questioned,
    Requested,
    Withdrew,
)
from compbench.study.links import home_of
from compbench.study.plan import Seat, Study
from compbench.study.progress import Progress
from compbench.study.sitting import Sitting
from compbench.study.traces import trace_of
from compbench.study.uptime import Uptime

MAX_TASK_BYTES = 20_000_000
_REPLY = f'{NOTHING_TO_ADD} If I asked for a value, hand it in under "I have the answer".'


class Overfull(Exception):
    """The task's journal takes nothing more but its ending."""


class Participant:
    """It is used from the server's one thread."""

    def __init__(self, study: Study, seat: Seat, uptime: Uptime) -> None:
        self._uptime = uptime
        self._study, self.seat, self.home = study, seat, home_of(seat.token)
        self._journal, self.progress = study.journal(seat), Progress.of(study, seat)
        self._sitting: Sitting | None = None
        self._written = 0

    def recover(self, results: Sequence[Result]) -> None:
        """Finish what a killed server left half done."""
        if self._journal.exists():
            os.truncate(self._journal, self._journal.read_bytes().rfind(b"\n") + 1)
        if self.progress.withdrawn:
            self._purge()
        elif self.progress.phase == "tasks" and (ended := self._stored_end(results)):
            self.record(ended)
        for began in self.progress.current[:1]:
            with closing(self._new_sitting()) as sitting:
                if began != Began(at=began.at, fingerprint=sitting.instance.fingerprint):
                    raise UsageError(
                        f"The task that {self.seat.participant} has begun is staged differently now. "
                        "Serve the study with the compbench and the task packages that it had."
                    )

    def record(self, event: Event) -> None:
        line = journal.line_of(event)
        if self._written + len(line) > MAX_TASK_BYTES and not isinstance(event, Questioned | Ended):
            raise Overfull
        # The system keeps what a killed process wrote. Only what matters is also kept from a power cut.
        passing = isinstance(event, Interacted | Present) or getattr(event, "method", "") == "GET"
        with writing(self._journal):
            append(self._journal, line, sync=not passing)
        self._written = 0 if isinstance(event, Ended) else self._written + len(line)
        self.progress.apply(event)

    def begin(self) -> None:
        self.leave()
        self._sitting = self._new_sitting()
        self.record(Began(fingerprint=self._sitting.instance.fingerprint))

    async def sitting(self) -> Sitting:
        """The task that is under way, as the journal says that it was left."""
        if not self._sitting:
            sitting = self._new_sitting()
            for event in self.progress.current:
                if isinstance(event, Requested):
                    await sitting.serve(event)
                elif isinstance(event, Questioned):
                    sitting.question(event.ending)
            self._sitting = sitting
        return self._sitting

    async def request(self, request: Requested) -> Response:
        sitting = await self.sitting()
        try:
            response = await sitting.serve(request)
            earned = sitting.grade(None).verdict.progress if self.progress.phase == "tasks" else None
            self.record(request.model_copy(update={"progress": earned}))
        except BaseException:
            self.leave()  # the world must not be ahead of the journal
            if sitting.fault and self.progress.phase == "tasks":
                self._end_unscored(sitting.fault)
            raise
        return response

    def _end_unscored(self, fault: str) -> None:
        """An agent would play the task again, but a person has now seen it."""
        run, job = self._study.run, self.progress.stop.job
        if not (stored := self._stored_end(run.results())):
            row = result_of(job, Settings(), "error", error=fault, participant=self.seat.participant)
            run.add(row, sync=True)
        self.record(stored or _crashed())

    def interact(self, interactions: Sequence[Interaction]) -> None:
        known = {event.id for event in self.progress.current if isinstance(event, Interacted)}
        for id, each in {each.id: each for each in interactions}.items():
            if id not in known:
                self.record(Interacted(**dict(each), reply=_REPLY if each.verb == "say" else ""))
        if not interactions:
            self.record(Present())

    @property
    def seconds_left(self) -> float | None:
        """None unless a scored task is under way."""
        limit = self._study.run.manifest.settings.timeout
        if not (limit and self.progress.current and self.progress.phase == "tasks"):
            return None
        return max(limit - self._uptime.since(self.progress.current[0].at), 0)

    async def keep_time(self) -> None:
        if self.seconds_left == 0:
            await self.hand_in(None, timed_out=True)

    async def hand_in(self, ending: Ending | None, timed_out: bool = False) -> None:
        sitting, stop, run = await self.sitting(), self.progress.stop, self._study.run
        if ending and stop.phase != "tutorial" and (question := sitting.question(ending)):
            self.leave()  # it is built again from the journal, whether or not that takes the question
            self.record(Questioned(ending=ending, question=question))
            return
        ended = _ended(grading := sitting.grade(ending), timed_out)
        if stop.phase == "tasks":
            if stored := self._stored_end(run.results()):
                ended = stored  # the disk was full before the journal had it
            else:
                shutil.rmtree(run.episode(stop.job), ignore_errors=True)  # files whose row was never written
                events = [*self.progress.current, ended]
                run.add(
                    trace_of(self.seat.participant, stop.job, sitting.instance, events, grading), sync=True
                )
        self.record(ended)
        self.leave()

    def withdraw(self) -> None:
        if self.progress.withdrawn:
            return
        with writing(self._journal):
            replace_file(self._journal, journal.line_of(Withdrew(spare=not self.progress.has_begun_tasks)))
            self.progress = Progress.of(self._study, self.seat)
            self.leave()
            self._purge()

    def leave(self) -> None:
        """Free the world. It is built again if the participant comes back."""
        if self._sitting:
            self._sitting.close()
        self._sitting = None

    def _new_sitting(self) -> Sitting:
        return Sitting(self.progress.stop.job, f"{self.home}/{self.progress.position}/app")

    def _stored_end(self, results: Iterable[Result]) -> Ended | None:
        job = self.progress.stop.job
        row = next((r for r in results if r.participant == self.seat.participant and r.job == job), None)
        if row and row.status == "error":
            return _crashed()
        return _ended(self._study.run.grading(job), row.status == "timeout") if row else None

    def _purge(self) -> None:
        run = self._study.run
        run.keep([result for result in run.results() if result.participant != self.seat.participant])
        for files in (run.episode(job) for job in self.seat.tasks):
            if files.exists():
                shutil.rmtree(files)


def _crashed() -> Ended:
    return Ended(ending=None, passed=False, shortfalls=(), crashed=True)


def _ended(grading: Grading, timed_out: bool) -> Ended:
    verdict = grading.verdict
    shortfalls: dict[journal.Shortfall, object] = {
        "missing": verdict.missing,
        "wrong": verdict.wrong,
        "extra": verdict.extra,
    }
    found = tuple(kind for kind, differences in shortfalls.items() if differences)
    return Ended(ending=grading.outcome.ending, passed=verdict.success, shortfalls=found, timed_out=timed_out)
