"""What a shift's oracle is given."""

from collections.abc import Callable
from dataclasses import dataclass

from compbench.task.shifts.desk import ShiftDesk


@dataclass(frozen=True)
class ShiftBrief:
    clerk: str
    """The goal tells it."""
    work: Callable[[ShiftDesk], None]
    """Works the whole shift. It knows the job, and nothing of this company's policy or cases."""
