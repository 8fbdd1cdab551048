"""Work that is meant to fail may meet a dead end. A crash is no such failure."""

from dataclasses import replace

import pytest

from compbench.audit import oracle, workflows
from compbench.audit.instance_under_test import Case
from compbench.audit.undone_work import edited_inputs
from compbench.env.environment import Environment
from compbench.grading import grader
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.world.query import where

TASK = "l3.onboard.standard"


@pytest.fixture
def under_other_rules(case):
    """An instance whose procedure does something else whenever its rules are not those in force."""

    def staged(instead):
        staged, task = case(TASK), get_task(TASK)
        own = staged.instance.assignment.brief

        def perform(desk, brief):
            return task.perform(desk, brief) if brief == own else instead(desk)

        staged.instance = replace(staged.instance, task=replace(task, perform=perform))
        return staged

    return staged


def the_only_user(desk):
    (_,) = desk.find(where("user"))


@pytest.mark.parametrize("work", [the_only_user, lambda desk: max([]), lambda desk: desk.read_chart("None")])
def test_rules_that_lead_to_a_dead_end_have_failed(under_other_rules, work):
    assert {held for _, held in workflows.other_editions(under_other_rules(work))} == {True}


@pytest.mark.parametrize("work", [lambda desk: desk.fnid(), lambda desk: int("x"), lambda desk: {}["key"]])
def test_a_procedure_that_crashes_under_other_rules_is_not_taken_to_fail(under_other_rules, work):
    with pytest.raises((AttributeError, ValueError, KeyError)):
        list(workflows.other_editions(under_other_rules(work)))


def test_a_grader_that_crashes_is_not_taken_to_fail_the_commonest_rules(case, monkeypatch):
    staged = case(TASK)
    monkeypatch.setattr(grader, "grade", lambda *_: max([]))
    with pytest.raises(ValueError, match="empty"):
        workflows.commonest_rules_pass(staged)


def test_a_harness_that_crashes_is_not_taken_for_an_oracle_that_follows_the_page(case, monkeypatch):
    staged = case("l3.warranty.standard")
    assert next(oracle.follows_the_page(staged))[1]
    monkeypatch.setattr(Environment, "step", lambda *_: {}["key"])
    with pytest.raises(KeyError):
        list(oracle.follows_the_page(staged))


@pytest.mark.parametrize(
    ("task", "seed"), [("l2.assign-by-priority.large", 2), ("l2.duplicate-problems.critical-large", 0)]
)
def test_an_edit_that_leaves_no_candidate_or_a_third_twin_is_no_crash(task, seed):
    assert [held for _, held in edited_inputs(Case(stage(get_task(task), seed)))] == [True]
