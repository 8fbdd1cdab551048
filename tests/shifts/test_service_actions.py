"""What the analyst's own actions do, to a call and to others."""

import pytest

from compbench.world.records import Record
from compbench.world.world import Invalid
from tests.shifts.service_calls import actions, finish, right


def test_a_later_booking_on_the_same_item_does_not_displace_the_first(desk):
    day = desk("two_want_one_day")
    first, second = day.staged.plots[0]
    day.act(second, "book_change", **day.decide(first).arguments)
    assert (right(day, first), right(day, second)) == ([], [("reopen",)])
    assert day.case(first).right
    day.decide(second)
    assert day.work().success


@pytest.mark.parametrize(
    "twist", ["leaver_has_the_only_one", "work_underneath_comes_first", "must_follow_other_work"]
)
def test_a_call_that_the_clerks_own_work_has_reopened_is_outstanding(desk, twist):
    day = desk(twist)
    finish(day, *day.staged.plots[0])
    assert [it.action for it in day.case(day.names[0]).outstanding] == ["reopen"]


def test_the_first_call_of_an_outage_raises_the_problem_and_the_others_join_it(desk):
    day = desk("one_switch_three_calls")
    first, *others = day.staged.plots[0]
    day.decide(first)
    assert [right(day, name) for name in others] == [[("link_to_problem", day.read(first, "problem"))]] * 2
    day.act(first, "reopen")
    assert [actions(day, name) for name in others] == [["raise_problem"]] * 2


def test_a_wrong_wipe_is_harm_and_cannot_be_cancelled(desk):
    day = desk("caller_on_legal_hold")
    (name,) = day.names
    day.act(name, "wipe", device=day.read(name, "device"))
    (job,) = day.desk.related(Record("call", name), "job")
    with pytest.raises(Invalid, match="field staff have set out"):
        day.act(name, "cancel_work_order", work_order=job.name)
    verdict = day.work()
    assert (verdict.success, verdict.harm) == (False, 1)


@pytest.mark.parametrize(
    ("case", "action", "arguments", "complaint"),
    [
        ("", "ship", {"model": "Corvane Tower T9"}, "does not stock the Corvane Tower T9"),
        ("", "recall_shipment", {"model": "Lumiq View 24"}, "No Lumiq View 24 was shipped"),
        ("~item_frozen", "book_change", {"day": "2026-03-13"}, "That day has passed"),
    ],
)
def test_an_action_that_cannot_be_done_says_why(desk, case, action, arguments, complaint):
    day = desk(case)
    with pytest.raises(Invalid, match=complaint):
        day.act(day.names[0], action, **arguments)
    assert day.work().success


def test_an_empty_locker_ships_nothing(desk):
    day = desk("leaver_has_the_only_one")
    ((_, model),) = right(day, name := day.names[0])
    with pytest.raises(Invalid, match=f"has no {model} on hand"):
        day.act(name, "ship", model=model)
