"""What a participant can do. Each deed is in their event log before its page is sent."""

import os
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from fastapi import HTTPException, Response
from pydantic import TypeAdapter, ValidationError

from compbench.errors import UsageError
from compbench.grading.ending import NOTHING_TO_ADD, Ending
from compbench.runs import study_format as events
from compbench.runs.files import append, replace_file, writing
from compbench.runs.format import Job, Result, Settings, Trace
from compbench.runs.results import result_of, verdict_columns
from compbench.runs.study_progress import Progress
from compbench.study.episode import StudyEpisode, ended_by
from compbench.study.folder import Study
from compbench.task.registry import get_task

MAX_TASK_BYTES = 20_000_000
_REPLY = f'{NOTHING_TO_ADD} If I asked for a value, hand it in under "I have the answer".'
_SPANS = TypeAdapter(list[tuple[float, float]])
_OUTAGE = 30
"""While a task is timed, the server looks at the clock far more often, unless its machine sleeps."""


class Uptime:
    """When a study was served. Only that time counts against a participant's limit."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "uptime.json"
        try:
            self._earlier = _SPANS.validate_json(self._file.read_bytes()) if self._file.exists() else []
        except (OSError, ValidationError):
            remedy = "Remove it, and tasks under way get their whole time again."
            raise UsageError(f"{self._file} cannot be read. {remedy}") from None
        self._start = self._end = time.time()

    def since(self, moment: float) -> float:
        """For how many seconds the study has been served since then."""
        return sum(max(end - max(start, moment), 0) for start, end in self._spans())

    def save(self) -> None:
        with writing(self._file):
            replace_file(self._file, _SPANS.dump_json(self._spans()))

    def _spans(self) -> list[tuple[float, float]]:
        if (now := time.time()) - self._end > _OUTAGE:
            self._earlier.append((self._start, self._end))
            self._start = now
        self._end = now
        return [*self._earlier, (self._start, self._end)]


class Participant:
    """It is used from the server's one thread."""

    def __init__(self, study: Study, seat: events.Seat, uptime: Uptime) -> None:
        self._run, self._plan, self.seat, self._uptime = study.run, study.plan, seat, uptime
        self._log, self._written = seat.event_log(study.path), 0
        if self._log.exists():  # a killed server can leave half a line
            os.truncate(self._log, self._log.read_bytes().rfind(b"\n") + 1)
        self.progress = Progress(study.path, study.plan, seat)
        self._episode: StudyEpisode | None = None
        self._unlogged_end: events.Ended | None = None

    def recover(self, stored: Mapping[Job, Result]) -> None:
        """Finish what a killed server left half done."""
        if self.progress.phase == "withdrawn":
            self._delete_episodes()
        elif self.progress.phase == "tasks" and (row := stored.get(self.progress.task.job)):
            grading = None if row.status == "error" else self._run.grading(row)
            self.record(ended_by(grading, row.status == "timeout") if grading else events.Ended(crashed=True))
        for began in self.progress.current[:1]:
            with closing(self._new_episode()) as episode:
                if began != events.Began(at=began.at, fingerprint=episode.instance.fingerprint):
                    fault = f"The task that {self.seat.participant} has begun is staged differently now."
                    remedy = "Serve the study with the compbench and the task packages that it had."
                    raise UsageError(f"{fault} {remedy}")

    def record(self, event: events.Event) -> None:
        written = self._written + len(line := event.line())
        if written > MAX_TASK_BYTES and not isinstance(event, events.Questioned | events.Ended):
            raise HTTPException(413, "This task has recorded all that it can. Hand it in or give up.")
        # The system keeps what a killed process wrote. Only what matters is also kept from a power cut.
        minor = isinstance(event, events.Interacted | events.Present) or getattr(event, "method", "") == "GET"
        with writing(self._log):
            append(self._log, line, sync=not minor)
        self._written = 0 if isinstance(event, events.Ended) else written
        self.progress.apply(event)

    def is_at(self, position: int) -> bool:
        return position == self.progress.position and bool(self.progress.current)

    async def begin(self) -> None:
        if self.progress.phase in ("tutorial", "practice", "tasks") and not self.progress.current:
            self.record(events.Began(fingerprint=(await self.episode()).instance.fingerprint))

    async def episode(self) -> StudyEpisode:
        """The task that is under way, as the log says that it was left."""
        if not self._episode:
            episode, steps = self._new_episode(), 0
            for event in self.progress.current:
                steps += _is_step(event)
                if isinstance(event, events.Requested):
                    await episode.serve(event, steps)
                elif isinstance(event, events.Questioned):
                    episode.question(event.ending)
            self._episode = episode
        return self._episode

    async def request(self, request: events.Requested) -> Response:
        episode, is_scored = await self.episode(), self.progress.in_scored_task
        try:
            response = await episode.serve(request, sum(map(_is_step, self.progress.current)))
            # Should the server be killed, the log alone must say what the unfinished work has earned.
            scores = verdict_columns(episode.grade(None).verdict) if is_scored else {}
            self.record(request.model_copy(update={name: scores.get(name) for name in ("progress", "harm")}))
        except BaseException:
            self.leave()  # the world must not be ahead of the log
            if episode.fault and is_scored:  # an agent would play the task again, but a person has seen it
                job, name = self.progress.task.job, self.seat.participant
                row = result_of(job, Settings(), "error", error=episode.fault, participant=name)
                self._end(events.Ended(crashed=True), row)
            raise
        return response

    def interact(self, interactions: Sequence[events.Interaction]) -> None:
        known = {event.id for event in self.progress.current if isinstance(event, events.Interacted)}
        reply = NOTHING_TO_ADD if get_task(self.progress.task.job.task).role else _REPLY
        for id, each in {each.id: each for each in interactions}.items():
            if id not in known:
                self.record(events.Interacted(**dict(each), reply=reply if each.verb == "say" else ""))
        if not interactions:
            self.record(events.Present())

    @property
    def seconds_left(self) -> float | None:
        """None unless a scored task is under way."""
        if not ((limit := self._run.manifest.settings.timeout) and self.progress.in_scored_task):
            return None
        return max(limit - self._uptime.since(self.progress.current[0].at), 0)

    async def keep_time(self) -> None:
        if self.seconds_left == 0:
            await self.hand_in(None, timed_out=True)

    async def hand_in(self, ending: Ending | None, timed_out: bool = False) -> None:
        episode = await self.episode()
        if ending and self.progress.phase != "tutorial" and (question := episode.question(ending)):
            self.leave()  # it is built again from the log, whether or not that takes the question
            self.record(events.Questioned(ending=ending, question=question))
        else:
            ended = ended_by(grading := episode.grade(ending), timed_out)
            self._end(ended, episode.trace(self.seat.participant, self.progress.current, ended, grading))

    def _end(self, ended: events.Ended, played: Trace | Result) -> None:
        """A scored task is stored first. If a full disk then refuses the event, that end still stands."""
        if self.progress.in_scored_task and not self._unlogged_end:
            # There may be files whose row was never written.
            shutil.rmtree(self._run.episode(self.progress.task.job), ignore_errors=True)
            self._run.add(played, sync=True)
            self._unlogged_end = ended
        self.record(self._unlogged_end or ended)
        self._unlogged_end = None
        self.leave()

    def withdraw(self) -> None:
        if self.progress.phase != "withdrawn":
            with writing(self._log):
                replace_file(self._log, events.Withdrew(spare=self.progress.is_spare).line())
                self.progress = Progress(self._run.path, self._plan, self.seat)
                self.leave()
                self._delete_episodes()

    def leave(self) -> None:
        """Free the world. It is built again if the participant comes back."""
        if self._episode:
            self._episode.close()
        self._episode = None

    def _new_episode(self) -> StudyEpisode:
        return StudyEpisode(self.progress.task.job, f"{self.seat.home}/{self.progress.position}/app")

    def _delete_episodes(self) -> None:
        self._run.keep([row for row in self._run.results() if row.participant != self.seat.participant])
        for files in map(self._run.episode, self.seat.tasks):
            if files.exists():
                shutil.rmtree(files)


def _is_step(event: events.Event) -> bool:
    return isinstance(event, events.Interacted | events.Questioned)
