"""A case of a shift as its table shows it: each decision beside what was expected then."""

from collections.abc import Sequence
from dataclasses import dataclass

from compbench.grading.decisions import CaseVerdict, Decided, Decision


@dataclass(frozen=True)
class Turn:
    expected: Sequence[Decision]
    """Any one of them. There is none if the case needed nothing."""
    decided: Decided | None = None

    @property
    def is_wrong(self) -> bool:
        if not self.decided:
            return bool(self.expected)
        return not (self.decided.undone or any(each.allows(self.decided) for each in self.expected))


def turns(case: CaseVerdict) -> list[Turn]:
    """There is at least one. The last is what was still to do, if anything was."""
    taken = [Turn(*pair) for pair in zip(case.expected, case.done, strict=False)]
    return [*taken, Turn(case.outstanding)] if case.outstanding or not taken else taken
