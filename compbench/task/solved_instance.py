"""An instance with its own procedure carried out, and a record of the steps."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import cast

from compbench.grading.expectation import AnyOf, Plain
from compbench.task.desk import Desk
from compbench.task.direct_desk import DirectDesk
from compbench.task.instance import Instance, solve_directly
from compbench.task.recording_desk import RecordingDesk, Step


class SolvedInstance:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.steps: list[Step] = []
        """What the procedure did, with every option that it has."""
        self.desk = self.solve(self.recorded(self.steps))
        self.outcome = self.desk.outcome()

    @cached_property
    def parts(self) -> list[Plain]:
        """The requirements that the right work met. Of several options, it took the first."""
        return [
            part
            for each in self.instance.expectation.requirements
            for part in (each.options[0] if isinstance(each, AnyOf) else [each])
        ]

    def recorded(self, steps: list[Step], choice: int | None = None) -> Callable[[DirectDesk], None]:
        """The right work, which leaves a record of itself in `steps`."""
        perform, brief = self.instance.task.perform, self.instance.assignment.brief
        return lambda desk: perform(cast(Desk, RecordingDesk(desk, steps, choice)), brief)

    def solve(self, work: Callable[[DirectDesk], object]) -> DirectDesk:
        """Do any work from the start, in place of the procedure. At L3 the ticket is closed after it."""

        def perform(desk: Desk, brief: object) -> None:
            work(cast(DirectDesk, desk))

        instance = self.instance
        return solve_directly(instance.world, replace(instance.assignment, perform=perform), instance.ticket)

    def close(self) -> None:
        self.desk.world.close()
        self.instance.world.close()
