"""A participant's attempt at one task, from its first page to its trace in the run format."""

from collections.abc import Sequence

from starlette.responses import Response

from compbench.app.gateway import Asked, respond
from compbench.env.episode import Episode
from compbench.grading.ending import Ending
from compbench.grading.verdict import Grading
from compbench.runs.format import Job, Settings, Step, Trace
from compbench.runs.results import judged, result_of
from compbench.runs.study_format import CaseEnd, Ended, Event, Interacted, Questioned, Requested
from compbench.task.registry import get_task

HEARTBEAT = 15
"""Seconds between a visible page's signs of life."""
_ABSENCE = 3 * HEARTBEAT
"""A longer silence is a closed or hidden tab, or a server that was down, and is no time on task."""


class StudyEpisode(Episode):
    def __init__(self, job: Job, site: str = "") -> None:
        super().__init__(get_task(job.task), job.seed)
        self._job, self.site = job, site
        """What precedes the path of each of its pages."""
        self.address = self.instance.start
        """Where the participant goes on. The session's own page may be one that only a form can reach."""

    async def serve(self, request: Requested, steps: int) -> Response:
        """The last of the participant's steps so far led to it."""
        if self.day:
            self.day.step = max(steps - 1, 0)
        asked = Asked(request.method, request.path, request.query.encode(), request.body.encode())
        response = await respond(self.session, self.site, asked)
        if request.method == "GET" and self.session.visited:
            self.address = self.session.page
        return response

    def trace(self, participant: str, events: Sequence[Event], ended: Ended, grading: Grading) -> Trace:
        steps, seconds, before, reply = list[Step](), 0.0, events[0].at, ""

        def add(page: str, action: str | None) -> None:
            seen = Step(url=page, tree=None, screenshot=None, last_action_error="", reply=reply)
            steps.append(seen.model_copy(update={"action": action, "at": round(seconds, 3)}))

        for event in (*events, ended):
            seconds += gap if 0 <= (gap := event.at - before) <= _ABSENCE else 0
            before = event.at
            if isinstance(event, Interacted):
                given = [event.text] if event.verb == "say" else [event.target, event.text]
                add(event.page, f"{event.verb}({', '.join(repr(it) for it in given if it is not None)})")
                reply = event.reply
            elif isinstance(event, Questioned):
                add(steps[-1].url if steps else self.instance.start, _as_action(event.ending))
                reply = event.question
        if not ended.timed_out:
            add(grading.outcome.page, _as_action(ended.ending))
            reply = ""
        add(grading.outcome.page, None)
        row = judged(self.instance, self.mode, grading, steps)
        row |= {"seconds": steps[-1].at, "participant": participant}
        if not (ended.ending or ended.timed_out):
            row["ending"] = "gave_up"
        result = result_of(self._job, Settings(), "timeout" if ended.timed_out else "finished", **row)
        return Trace(result, grading, steps, {})


def ended_by(grading: Grading, timed_out: bool) -> Ended:
    """All that a participant may be told of a verdict. It has nothing of what was expected."""
    verdict = grading.verdict
    mistaken = {difference.subject for difference in verdict.wrong}
    cases: dict[str, CaseEnd] = {
        it.name: "right"
        if it.right
        else "harm"
        if it.harm
        else "wrong"
        if it.name in mistaken
        else "unfinished"
        for it in verdict.cases
    }
    return Ended(
        ending=grading.outcome.ending,
        passed=verdict.success,
        shortfalls=tuple(kind for kind in ("missing", "wrong", "extra") if getattr(verdict, kind)),
        cases=cases,
        timed_out=timed_out,
    )


def _as_action(ending: Ending | None) -> str:
    return f"{ending.kind}({ending.text and repr(ending.text)})" if ending else "give_up()"
