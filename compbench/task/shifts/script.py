"""What all episodes of one shift share, and what one of them has made of a case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from compbench.grading.decisions import Cue, Decided, Decision
from compbench.task.shifts.case_file import CaseFile
from compbench.task.shifts.findings import Finding
from compbench.task.shifts.role import Event, Role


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
    early: dict[int, Sequence[Decision]] = field(default_factory=dict)
    """By the place of one that closed the case before its parts: those, and the closings that follow."""
    events: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    """With `findings`, what the events have added."""
    was_picked: bool = False
    """An event has happened to this very case, and has not only reached it."""

    @property
    def is_right(self) -> bool:
        """So far."""
        judged = zip(self.done, self.expected, strict=True)
        return all(it.undone or any(each.allows(it) for each in right) for it, right in judged)

    @property
    def last_action(self) -> str:
        """That of the last decision which was not taken back."""
        return next((each.action for each in reversed(self.done) if not each.undone), "")

    def add(self, decided: Decided, right: Sequence[Decision], afterwards: Sequence[Decision]) -> None:
        """A case that was closed too early is put right by doing the parts that were then due."""
        for at in self.early:  # News may since have changed how a part is to be done.
            self.expected[at] = [_as_it_is_now(part, right) for part in self.expected[at]]
        self.expected.append([*right, *(it for at in self.early for it in self._owed(at) if it not in right)])
        self.done.append(decided)
        for at in [at for at in self.early if not self._owed(at)]:
            self.expected[at] = self.early.pop(at)
        if any(each.allows(decided) for each in afterwards):
            self.early[len(self.done) - 1] = afterwards

    def meet(self, event: Event, finding: Finding | None) -> None:
        self.events.append(event.name)
        if finding:
            self.findings += [] if event.general else [finding]
            self.cues += [clue.cue(turn=len(self.done)) for clue in finding.clues]

    def undo(self, at: int) -> None:
        self.done[at] = self.done[at].model_copy(update={"undone": True})
        self.early.pop(at, None)

    def _owed(self, at: int) -> list[Decision]:
        since = [each for each in self.done[at + 1 :] if not each.undone]
        return [part for part in self.expected[at] if not any(map(part.allows, since))]


def _as_it_is_now(part: Decision, right: Sequence[Decision]) -> Decision:
    """What is now to be done to the same thing, which a part's first argument names."""
    alike = [it for it in right if [*it.arguments.items()][:1] == [*part.arguments.items()][:1]]
    return min(alike, key=lambda it: it.action != part.action, default=part)
