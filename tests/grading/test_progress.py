from dataclasses import replace

import pytest

from compbench.audit.instance_under_test import Case
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.world.query import Condition, Op, Query, where


def case_of(task, seed=0):
    return Case(stage(get_task(task), seed))


@pytest.mark.parametrize("task", ["l3.order.phone", "l3.onboard.standard", "l3.sort.user"])
def test_closing_the_ticket_with_no_work_done_earns_nothing(task):
    assert case_of(task).verdict_on(lambda desk: None).progress == 0


def test_work_earns_more_the_nearer_it_is_to_right():
    case = case_of("l3.order.phone")
    brief = case.instance.assignment.brief
    one_wrong = replace(brief, quantity=brief.quantity + 1)
    two_wrong = replace(one_wrong, rules=replace(brief.rules, cost_centre="CC-0000"))
    worst, nearly, right = (
        case.verdict_on(lambda desk, given=given: case.instance.task.perform(desk, given)).progress
        for given in (two_wrong, one_wrong, brief)
    )
    assert 0 < worst < nearly < 0.5 < right == 1


def test_a_new_records_defaults_earn_nothing():
    case = case_of("l3.order.phone")
    assert case.verdict_on(lambda desk: desk.order("Docking Station", 77, {})).progress == 0


def test_a_list_that_is_nearly_right_earns_part():
    case = case_of("l3.sort.user")
    right = case.desk.session.lists["user"]
    *leading, last = right.order
    near = replace(right, order=(*leading, replace(last, descending=not last.descending)))
    unsorted, nearly = (
        case.verdict_on(lambda desk, query=query: desk.show_list(query)).progress
        for query in (replace(right, order=()), near)
    )
    assert case.verdict_on(lambda desk: desk.show_list(Query("user"))).progress == 0
    assert unsorted == 0.5 < nearly < 1


def test_a_filter_that_leaves_out_nothing_earns_nothing():
    case = case_of("l1.filter.incident", 3)
    everything = where("incident", Condition("number", Op.FILLED))
    assert case.verdict_on(lambda desk: desk.show_list(everything)).progress == 0


def test_never_finishing_is_worth_less_than_finishing():
    verdict = case_of("l2.order.phone").verdict(ending=None)
    assert (verdict.reward("progress", finished=False), verdict.reward("progress", finished=True)) == (0.5, 1)
