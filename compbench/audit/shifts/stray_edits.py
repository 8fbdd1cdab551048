"""The check `stray-writes` for a shift: the right work, and an edit that no decision made."""

from collections.abc import Iterator

from compbench.audit.accepted_writes import one_change
from compbench.audit.instance_under_test import Probe
from compbench.audit.shifts.shift_under_test import Shift
from compbench.world.query import Query
from compbench.world.selection import select


def stray_edits(shift: Shift) -> Iterator[Probe]:
    with shift.attempt() as attempt:
        attempt.work()
        world = attempt.world
        for name in (name for name in world.tables if world.role.may("update", name)):
            for row in select(world, Query(name), limit=1):
                if texts := one_change(world, world.tables[name], row):
                    world.update(name, row["id"], texts)
                    verdict = attempt.verdict()
                    caught = not verdict.success and name in (it.table for it in verdict.extra)
                    yield f"a stray update in {name} should fail as extra", caught
