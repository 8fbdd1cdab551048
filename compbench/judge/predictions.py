"""What a judge is asked and what it answers, in ExeVRM's format."""

import re
from collections.abc import Callable
from typing import Self

from pydantic import BaseModel

from compbench.agents.model import without_thought
from compbench.judge.pruning import Frames

_INSTRUCTIONS = (
    "This is a recording of someone at a computer, who was given the task below. Did they do just what it "
    "asks? Answer \\box{correct} or \\box{incorrect}. After \\box{incorrect}, say when the work first goes "
    "wrong, in this form: between <start seconds> and <end seconds>."
)
_BOX = re.compile(r"\\box(?:ed)?\s*\{\s*(?:\\text\s*\{\s*)?(correct|incorrect)\s*\}", re.IGNORECASE)
_TIME = r"<?\s*([0-9]{1,6}(?:\.[0-9]+)?)\s*(?:seconds?|s)\s*>?"
_SPAN = re.compile(rf"{_TIME}\s*(?:and|to)\s*{_TIME}", re.IGNORECASE)


class Prediction(BaseModel, frozen=True):
    correct: bool | None
    """None if the reply is no verdict."""
    span: tuple[float, float] | None = None
    """The seconds between which the first error is made."""
    reply: str = ""

    @classmethod
    def at(cls, step: int | None) -> Self:
        """That the first error is at this step, or that there is none."""
        return cls(correct=True) if step is None else cls(correct=False, span=(step - 1, step))

    @classmethod
    def read(cls, reply: str) -> Self:
        """A reply with both verdicts has neither, unless one is only in its reasoning."""
        answer = without_thought(reply)
        if len(verdicts := {word.lower() for word in _BOX.findall(answer)}) != 1:
            return cls(correct=None, reply=reply)
        spans = [(float(start), float(end)) for start, end in _SPAN.findall(answer)]
        span = next((span for span in spans if span[0] <= span[1]), None)
        correct = verdicts == {"correct"}
        return cls(correct=correct, span=None if correct else span, reply=reply)

    @property
    def step(self) -> int | None:
        """Step n is taken between the frames n - 1 and n."""
        return int(self.span[0]) + 1 if self.span else None

    def __str__(self) -> str:
        verdict = f"\\box{{{'correct' if self.correct else 'incorrect'}}}"
        if not self.span:
            return verdict
        start, end = self.span
        return f"{verdict}\nThe work first goes wrong between <{start:.1f} seconds> and <{end:.1f} seconds>."


Judge = Callable[[str, Frames], Prediction]
"""Takes a goal and a video. For a baseline, the goal is empty, or there is one frame or none."""


def question(goal: str) -> str:
    return f"{_INSTRUCTIONS}\n\n# User Task\n{goal or '(not shown)'}\n"
