"""What all episodes of one shift share, and what one of them has made of a case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from compbench.grading.decisions import Cue, Decided, Decision
from compbench.task.shifts.role import CaseFile, Event, Finding, Role


@dataclass(frozen=True)
class Script:
    role: Role
    key: str
    """For dice."""
    files: Mapping[str, CaseFile]
    """By the name of the case, in the order of the queue."""
    cues: Mapping[str, tuple[Cue, ...]]
    events: Sequence[tuple[int, Event]]
    late: Sequence[str]
    """The cases that arrive during the shift."""


@dataclass
class Story:
    done: list[Decided] = field(default_factory=list)
    expected: list[Sequence[Decision]] = field(default_factory=list)
    """For each of those, the decisions that were right."""
    events: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    """With `findings`, what the events have added."""

    @property
    def last_action(self) -> str:
        """That of the last decision which was not taken back."""
        return next((each.action for each in reversed(self.done) if not each.undone), "")

    def add(self, decided: Decided, right: Sequence[Decision]) -> None:
        self.done.append(decided)
        self.expected.append(right)

    def undo(self) -> None:
        last = max(at for at, each in enumerate(self.done) if not each.undone)
        self.done[last] = self.done[last].model_copy(update={"undone": True})
