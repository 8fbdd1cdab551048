"""An episode as the viewer shows it: a frame for each action, and then the verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from compbench.agents.prompt import bid_in
from compbench.grading.decisions import CaseVerdict
from compbench.grading.explanation import Explanation, explain
from compbench.grading.verdict import Verdict
from compbench.runs.folder import StoredEpisode, Unreadable
from compbench.runs.format import Step
from compbench.runs.spool import Steps
from compbench.task.registry import tasks
from compbench.view.cases import text_of
from compbench.view.runs import Row
from compbench.world.company import Company, companies

LISTED = 250
"""The most steps in a page's list of them."""
_OUTPUT, _OUTPUT_SHOWN = ("stdout.txt", "stderr.txt"), 10_000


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
        self.goal, self.troubles = "", list[str]()
        self._row = row
        self._verdict: Verdict | None = None
        self.steps: Sequence[Step] = ()
        self.printed = dict[str, str]()
        """The end of what a command printed, by the file that has it all."""
        try:
            if row.status not in ("finished", "step_limit") and not stored.has_files():
                return
            grading = stored.grading()
            self.goal, self._verdict = grading.goal, grading.verdict
        except Unreadable as trouble:
            self.troubles.append(str(trouble))
        try:
            self.steps = Steps(stored.each_step()).settled()
            if stored.folder.manifest.settings.command:
                files = stored.other_files(besides={step.screenshot or "" for step in self.steps})
                self.printed = {name: _end_of(files[name]) for name in _OUTPUT if name in files}
        except Unreadable as trouble:
            self.troubles.append(str(trouble))

    @property
    def explanation(self) -> Explanation | None:
        return explain(self._verdict, _company(self._row)) if self._verdict else None

    @property
    def cases(self) -> Sequence[CaseVerdict]:
        return self._verdict.cases if self._verdict else ()

    @property
    def length(self) -> int:
        """How many frames have an action. The page that the episode ended on has none."""
        return len(self.steps) - bool(self.steps and self.steps[-1].action is None)

    @property
    def has_text(self) -> bool:
        """A study stores none, and nor does a run of screenshots alone."""
        return any(map(text_of, self.steps[:2]))

    @property
    def knows_its_steps(self) -> bool:
        """An older study stored every decision as made at step 0."""
        return not self._row.participant or any(done.step for case in self.cases for done in case.done)

    def frame(self, number: int) -> Frame | None:
        if not 1 <= number <= len(self.steps):
            return None
        return Frame(number, self.steps[number - 1], self.steps[number] if number < len(self.steps) else None)

    def listed_with(self, number: int) -> list[Frame]:
        """The frames in the same block as that one."""
        start = (min(number, self.length) - 1) // LISTED * LISTED + 1
        return list(filter(None, map(self.frame, range(start, min(start + LISTED, self.length + 1)))))

    def place_of(self, number: int) -> str:
        """The end of a frame's address."""
        return str(number) if number <= self.length else "verdict"

    def decided_in(self, number: int) -> list[CaseVerdict]:
        return [case for case in self.cases if any(each.step == number - 1 for each in case.done)]


def _end_of(output: bytes) -> str:
    return "…" * (len(output) > _OUTPUT_SHOWN) + output[-_OUTPUT_SHOWN:].decode(errors="replace").strip()


def _company(row: Row) -> Company:
    """It only lends its labels, so another will do if the task or the company is not installed."""
    known = companies(tasks()[row.task].domains) if row.task in tasks() else companies()
    return known.get(row.company) or next(iter(known.values()))
