"""A thin slice of `compbench audit`, and what only the built-in tasks can be asked."""

from contextlib import closing
from dataclasses import replace

import pytest

from compbench import list_tasks
from compbench.audit.auditor import audit
from compbench.audit.checks import CHECKS
from compbench.audit.instance_under_test import Case
from compbench.audit.plan import Plan
from compbench.task.instance import stage
from compbench.task.registry import built_in, get_task

# These have kinds of requirement that the first task of their family lacks.
OTHER_KINDS = (
    "l1.menu.module",
    "l2.investment.prune-mixed-small",
    "l2.order.dock-blocked",
    "l3.create.user-absent",
    "l3.duplicate-problems.either-small",
)


def test_a_task_of_each_family_and_kind_passes_the_audit():
    firsts = {(task.level, task.family): task for task in reversed(built_in()) if task.level != 2}
    tasks = [*firsts.values(), *map(get_task, OTHER_KINDS)]
    kinds = set()
    for task in tasks:
        instance = stage(task, 1)
        kinds |= {requirement.kind for requirement in instance.expectation.requirements}
        instance.world.close()
    assert len(kinds) == 10
    # test_determinism.py has the other processes of the check determinism.
    report = audit(Plan(tasks, seeds=[1], checks=set(CHECKS) - {"determinism"}, sample=2))
    assert [str(failure) for row in report.rows for failure in row.failures] == []
    # tests/audit/test_broken_roles.py has the checks of shifts.
    of_shifts = {"cues", "twists", "shortcuts", "surface", "any-order", "par", "spoilers"}
    assert {row.name for row in report.rows if not row.tried} == {
        "oracle",
        "oracle-knowledge",
        "determinism",
        *of_shifts,
    }


def test_a_protocol_with_fewer_agents_and_an_earlier_date_gives_another_list():
    task = get_task("l3.filter-by-chart.hardware-at-least-median")
    report = audit(Plan([task], seeds=[1], checks={"protocol"}, sample=2))
    assert {row.name: row.status for row in report.rows}["protocol"] == "passed"


@pytest.mark.parametrize("id", list_tasks(level=1, skill="filter"))
@pytest.mark.parametrize("seed", range(2))
def test_each_condition_of_a_filter_matters(id, seed):
    with closing(Case(stage(get_task(id), seed))) as case:
        listing = case.instance.assignment.brief.listing
        for dropped in listing.conditions:
            others = tuple(condition for condition in listing.conditions if condition != dropped)
            with case.afterwards() as desk:
                desk.show_list(replace(listing, conditions=others).query)
                assert case.verdict_at(desk).wrong
