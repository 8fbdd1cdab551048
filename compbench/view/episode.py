"""An episode as the viewer shows it: a frame for each action, and then the verdict."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from compbench.agents.prompt import bid_in
from compbench.grading.explanation import Explanation, explain
from compbench.runs.folder import StoredEpisode, Unreadable
from compbench.runs.format import Step
from compbench.task.registry import tasks
from compbench.view.runs import Row
from compbench.world.company import Company, companies


@dataclass(frozen=True)
class Frame:
    number: int
    step: Step
    after: Step | None
    """The run stores what came of an action with the next observation."""

    @property
    def target(self) -> str:
        """The tree's line for the element that the action names."""
        bid = bid_in(self.step.action or "")
        line = bid and re.search(rf"^\t*(\[{bid}\] .*)", self.step.tree or "", re.MULTILINE)
        return line[1] if line else ""

    @property
    def result(self) -> str:
        """A call's result, with a line for each record. An error or a reply is shown already."""
        if not self.after or self.after.last_action_error or self.after.reply:
            return ""
        return re.sub(r'(?<=\[)(?=\{")|(?<=\},) (?=\{")', "\n  ", self.after.result or "")


class ShownEpisode:
    """As much as can be read. Damaged steps do not hide the verdict, nor a damaged verdict the steps."""

    def __init__(self, stored: StoredEpisode, row: Row) -> None:
        self.goal, self.frames, self.troubles = "", list[Frame](), list[str]()
        self.explanation: Explanation | None = None
        self.last: Frame | None = None  # the page that the episode ended on
        try:
            if row.status not in ("finished", "step_limit") and not stored.has_files():
                return
            grading = stored.grading()
            self.goal, self.explanation = grading.goal, explain(grading.verdict, _company(row))
        except Unreadable as trouble:
            self.troubles.append(str(trouble))
        try:
            steps = stored.steps()
            self.frames = [Frame(n, *pair) for n, pair in enumerate(zip_longest(steps, steps[1:]), 1)]
            self.last = self.frames.pop() if steps and steps[-1].action is None else None
        except Unreadable as trouble:
            self.troubles.append(str(trouble))


def _company(row: Row) -> Company:
    """It only lends its labels, so another will do if the task or the company is not installed."""
    known = companies(tasks()[row.task].domains) if row.task in tasks() else companies()
    return known.get(row.company) or next(iter(known.values()))
