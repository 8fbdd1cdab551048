"""A participant's task as an episode of the run format."""

from collections.abc import Sequence

from compbench.grading.ending import Ending
from compbench.grading.verdict import Grading
from compbench.runs.format import Job, Settings, Step, Trace
from compbench.runs.results import judged, result_of
from compbench.study.journal import Ended, Event, Interacted, Questioned
from compbench.task.instance import Instance

HEARTBEAT = 15
"""Seconds between a visible page's signs of life."""
ABSENCE = 3 * HEARTBEAT
"""A longer silence is a closed or hidden tab, or a server that was down, and is no time on task."""


def trace_of(
    participant: str, job: Job, instance: Instance, events: Sequence[Event], grading: Grading
) -> Trace:
    """The last of the events is the hand-in, or the end of the time."""
    steps, seconds, before, reply = list[Step](), 0.0, events[0].at, ""

    def add(page: str, action: str | None) -> None:
        unseen = {"tree": None, "screenshot": None, "last_action_error": ""}
        steps.append(
            Step.model_validate(
                {"url": page, "reply": reply, "action": action, "at": round(seconds, 3), **unseen}
            )
        )

    for event in events:
        seconds += gap if 0 <= (gap := event.at - before) <= ABSENCE else 0
        before = event.at
        if isinstance(event, Interacted):
            arguments = [event.text] if event.verb == "say" else [event.target, event.text]
            add(
                event.page, f"{event.verb}({', '.join(repr(each) for each in arguments if each is not None)})"
            )
            reply = event.reply
        elif isinstance(event, Questioned):
            add(steps[-1].url if steps else instance.start, _as_action(event.ending))
            reply = event.question
    ending, page = grading.outcome.ending, grading.outcome.page
    timed_out = isinstance(last := events[-1], Ended) and last.timed_out
    if not timed_out:
        add(page, _as_action(ending) if ending else "give_up()")
        reply = ""
    add(page, None)
    measured = judged(instance, grading, steps) | {"seconds": round(seconds, 3), "participant": participant}
    if not (ending or timed_out):
        measured["ending"] = "gave_up"
    result = result_of(job, Settings(), "timeout" if timed_out else "finished", **measured)
    return Trace(result, grading, steps, {})


def _as_action(ending: Ending) -> str:
    return f"{ending.kind}({ending.text and repr(ending.text)})"
