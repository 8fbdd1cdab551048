"""Playing an own browser's episode again in compbench's, which gives its steps their trees and bids."""

import ast
from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise

from compbench.app.gateway import canonical
from compbench.env.browser import Observe
from compbench.env.browser.origin import ORIGIN
from compbench.env.environment import Environment
from compbench.env.requester import Requester, by_cues
from compbench.grading.questions import QUESTIONS
from compbench.runs.difference import Difference, early_end, in_verdicts
from compbench.runs.folder import StoredEpisode
from compbench.runs.format import Settings, Step, Trace
from compbench.runs.recording import Recording
from compbench.task.move import Move


def requester_of(settings: Settings, steps: Sequence[Step]) -> Requester:
    """A model would not say the same again."""
    replies = iter([step.reply for step in steps if step.reply not in ("", *QUESTIONS)])
    return (lambda _: next(replies, None)) if settings.requester else by_cues


def transcribe(episode: StoredEpisode, observe: Observe) -> Trace | Difference:
    """The episode, step for step and with the same verdict, or else the first thing that went otherwise."""
    settings = episode.folder.manifest.settings.model_copy(update={"browser": "server", "observe": observe})
    steps = episode.steps()
    with closing(Recording(settings, episode.job, requester_of(settings, steps))) as recording:
        for step, following in pairwise(steps):
            if difference := _repeat(recording, step, has_failed=bool(following.last_action_error)):
                return difference
        trace = recording.finish(recording.status or "agent_error")
    return next(iter(in_verdicts(len(steps) - 1, episode.grading(), trace.grading)), trace)


def _repeat(recording: Recording, step: Step, has_failed: bool) -> Difference | None:
    number, action = recording.steps, step.action or ""

    def fails(why: str) -> Difference:
        return Difference(step=number, part="action", stored=action, replayed=why)

    if recording.status:
        return early_end(number)
    if has_failed:  # it was posted and refused, but it might work here
        recording.step(Move("", step.reasoning))
        return None
    if action.startswith("post("):
        return fails("No click sent this form.")
    bid = None
    if step.element:
        if canonical(page := recording.latest.url.removeprefix(ORIGIN)) != canonical(step.url):
            return Difference(step=number, part="url", stored=step.url, replayed=page)
        assert isinstance(recording.env, Environment)
        if not (bid := recording.env.bid_at(step.element)):
            return fails("The page has no such element.")
    recording.step(Move(_aimed_at(bid, action) if bid else action, step.reasoning))
    return fails(error) if (error := recording.latest.last_action_error) else None


def _aimed_at(bid: str, action: str) -> str:
    """The action has its element's name in the place of a bid."""
    call = ast.parse(action, mode="eval").body
    assert isinstance(call, ast.Call)
    call.args[0] = ast.Constant(bid)
    return ast.unparse(call)
