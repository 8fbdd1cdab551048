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
    def standing(self) -> int | None:
        """The place in `done` of the last decision that was not taken back."""
        return next((at for at in reversed(range(len(self.done))) if not self.done[at].undone), None)

    def was_rightly(self, action: str) -> bool:
        if (at := self.standing) is None or self.done[at].action != action:
            return False
        return any(right.allows(self.done[at]) for right in self.expected[at])
