"""Row 14: L2 and L3 are one workflow, told in two ways."""

from collections.abc import Iterator

from compbench.audit.rows import Probe
from compbench.grading.expectation import CLOSED, Write
from compbench.task.instance import Instance


def same_work(explicit: Instance, ticketed: Instance) -> Iterator[Probe]:
    yield "both levels should have one world", explicit.world.store.digest == ticketed.world.store.digest
    work = list(ticketed.expectation.requirements)
    if ticketed.ticket and ticketed.task.skill != "infeasible":
        name = ticketed.ticket.name
        closing = [
            each for each in work if isinstance(each, Write) and (each.table, each.name) == ("ticket", name)
        ]
        yield "L3 should close its ticket", [each.values for each in closing] == [{"state": CLOSED}]
        work = [each for each in work if each not in closing]
    yield "both levels should expect the same work", list(explicit.expectation.requirements) == work
