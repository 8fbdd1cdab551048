"""An episode as the viewer shows it: a frame for each action, and then the verdict."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from compbench.agents.prompt import bid_in
from compbench.grading.explanation import Explanation, explain
from compbench.runs.folder import StoredEpisode, Unreadable
from compbench.runs.format import Step
from compbench.view.runs import Row
from compbench.world.company import companies


@dataclass(frozen=True)
class Frame:
    """A step, with what came of its action, which the run stores with the next observation."""

    number: int
    step: Step
    error: str
    reply: str
    result: str

    @property
    def target(self) -> str:
        """The tree's line for the element that the action names."""
        bid = bid_in(self.step.action or "")
        line = bid and re.search(rf"^\t*(\[{bid}\] .*)", self.step.tree or "", re.MULTILINE)
        return line[1] if line else ""


@dataclass(frozen=True)
class Replay:
    goal: str = ""
    frames: tuple[Frame, ...] = ()
    last: Frame | None = None
    """The page that the episode ended on."""
    explanation: Explanation | None = None
    troubles: tuple[str, ...] = ()
    """What could not be read."""


def _laid_out(step: Step) -> str:
    """A call's result, with a line for each record. An error or a reply is shown already."""
    if not step.result or step.last_action_error or step.reply:
        return ""
    return re.sub(r'(?<=\[)(?=\{")|(?<=\},) (?=\{")', "\n  ", step.result)


def replay(episode: StoredEpisode, row: Row) -> Replay:
    """As much as can be read. Damaged steps do not hide the verdict, nor a damaged verdict the steps."""
    goal, explanation, steps, troubles = "", None, [], []
    try:
        if row.status not in ("finished", "step_limit") and not episode.has_files():
            return Replay()
        grading = episode.grading()
        # The company only lends its labels, so another will do for one that this version lacks.
        company = companies().get(row.company) or next(iter(companies().values()))
        goal, explanation = grading.goal, explain(grading.verdict, company)
    except Unreadable as trouble:
        troubles.append(str(trouble))
    try:
        steps = episode.steps()
    except Unreadable as trouble:
        troubles.append(str(trouble))
    frames = [
        Frame(
            number, step, *((after.last_action_error, after.reply, _laid_out(after)) if after else [""] * 3)
        )
        for number, (step, after) in enumerate(zip_longest(steps, steps[1:]), 1)
    ]
    last = frames.pop() if frames and frames[-1].step.action is None else None
    return Replay(goal, tuple(frames), last, explanation, tuple(troubles))
