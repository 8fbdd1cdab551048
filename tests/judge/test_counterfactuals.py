from contextlib import closing
from dataclasses import replace
from difflib import SequenceMatcher

import pytest

from compbench.grading.grader import grade
from compbench.judge.counterfactuals import Unusable, find_counterfactual
from compbench.task.instance import solve_directly, stage
from compbench.task.registry import get_task


def outcome_of(instance):
    desk = solve_directly(instance.world, instance.assignment, instance.ticket)
    with closing(desk.world):
        return desk.outcome()


def with_counterfactual(task, seed, scrolls=False):
    instance = stage(get_task(task), seed)
    return instance, find_counterfactual(instance, outcome_of(instance), scrolls)


@pytest.mark.parametrize(
    "task",
    [
        "l1.create.user",
        "l1.filter.change",
        "l1.sort.asset",
        "l1.order.dock",
        "l1.menu.module",
        "l2.create.problem",
    ],
)
@pytest.mark.parametrize("seed", [3, 9999, 10_003])
def test_each_ones_work_passes_its_own_goal_and_fails_the_other(task, seed):
    instance, changed = with_counterfactual(task, seed)
    pair = [instance, changed.instance]
    assert [grade(goal.expectation, outcome_of(work)).success for goal in pair for work in pair] == [
        True,
        False,
        False,
        True,
    ]
    assert changed.instance.request != instance.request


def test_the_fault_says_what_doing_the_counterfactual_would_be():
    seen = set()
    for seed in range(12):
        instance, changed = with_counterfactual("l1.create.incident", seed)
        asked, done = (each.assignment.brief.entry.values for each in (instance, changed.instance))
        assert len({name for name, _ in asked.items() ^ done.items()}) == 1
        assert (
            changed.fault == {-1: "skipped step", 0: "wrong value", 1: "stray change"}[len(done) - len(asked)]
        )
        seen.add(changed.fault)
    assert len(seen) == 3


def test_an_answer_is_in_no_frame():
    with pytest.raises(Unusable, match="no frame shows"):
        with_counterfactual("l1.knowledge.fact", 0, scrolls=True)


def test_work_that_reads_data_needs_an_oracle_that_scrolls_to_it():
    with pytest.raises(Unusable, match="--coordinates"):
        with_counterfactual("l2.offboard.standard", 0)
    instance, changed = with_counterfactual("l2.offboard.standard", 0, scrolls=True)
    assert 0.7 < SequenceMatcher(None, instance.request, changed.instance.request).ratio() < 1


@pytest.mark.parametrize("crash", [TypeError, ValueError, IndexError])
def test_a_procedure_that_crashes_on_a_changed_brief_is_not_taken_for_one_that_has_none(crash):
    task = get_task("l1.sort.asset")
    instance = stage(task, 3)

    def perform(desk, brief):
        if brief != instance.assignment.brief:
            raise crash("a bug")
        task.perform(desk, brief)

    broken = replace(instance, assignment=replace(instance.assignment, perform=perform))
    with pytest.raises(crash, match="a bug"):
        find_counterfactual(broken, outcome_of(instance), scrolls=False)
