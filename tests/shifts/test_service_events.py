"""Each event of the service desk, and what is right after it."""

from datetime import date, timedelta
from itertools import takewhile

import pytest

from compbench.world.records import Record
from compbench.world.world import TimedOut
from tests.shifts.service_calls import actions, file, finish, right

PADDING = ["~switch_down"] * 8
"""Calls that keep the queue from running dry, which would bring on all that is still to come."""


def after(desk, event, case, *others, done=False, seed=0):
    """A shift in which the event has just happened to the first case, which is `done` or still to do."""
    day = desk(case, *others, "withdrawn_by_mail", *PADDING, events=[(1, event)], seed=seed)
    day.desk.read_new_mail()
    finish(day, day.names[0 if done else 1 + len(others)])
    assert event in day.case(day.names[0]).events
    return day, day.names[0]


def until(day, name, event):
    """Work other calls until a sequel has come."""
    for other in day.names[-len(PADDING) :]:
        if event not in day.case(name).events:
            finish(day, other)
    return event in day.case(name).events


def with_sequel(desk, event, sequel, *cases, **settings):
    """Some instructions are never ended, and some fixes hold, so it tries seeds."""
    for seed in range(20):
        day, name = after(desk, event, *cases, seed=seed, **settings)
        finish(day, day.names[-1])  # A test may decide one more call before any sequel comes.
        if day.case(name).events[-1] == event and until(day, name, sequel):
            return after(desk, event, *cases, seed=seed, **settings)
    raise AssertionError(f"{sequel} never came.")


@pytest.mark.parametrize(
    ("event", "case", "expected"),
    [
        ("legal_hold_issued", "~replacement_already_sent", ["preserve", "ship"]),
        ("department_on_hold", "~replacement_already_sent", ["preserve", "ship"]),
        ("locker_emptied", "", ["await_stock"]),
        ("shipments_stopped", "", ["await_stock"]),
        ("stop_without_authority", "", ["ship"]),
        ("requests_under_scrutiny", "", ["ask_approver"]),
    ],
)
def test_news_changes_what_a_call_needs(desk, event, case, expected):
    day, name = after(desk, event, case)
    assert actions(day, name) == expected
    assert day.work().success


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("taken_by_a_colleague", []),
        ("call_withdrawn", ["turn_down"]),
        ("caller_rings_to_withdraw", ["turn_down"]),
        ("caller_rings_to_chase", ["assign_to_group"]),
        ("outage_begins", ["raise_problem"]),
        ("alert_raised_in_silence", ["raise_problem"]),
        ("caller_chases", ["assign_to_group"]),
        ("outsider_asks_for_a_wipe", ["assign_to_group"]),
    ],
)
def test_news_changes_what_a_fault_needs(desk, event, expected):
    day = desk("withdrawn_by_mail", *PADDING, events=[(1, event)])
    finish(day, day.names[0])
    (name,) = (case.name for case in day.verdict().cases if event in case.events)
    assert actions(day, name) == expected
    assert day.work().success


def test_a_late_call_arrives(desk):
    day = desk(*PADDING, events=[(1, "arrival")])
    (late,) = day.staged.script.late
    assert right(day, late) == []
    finish(day, next(name for name in day.names if name != late))
    assert actions(day, late) == ["assign_to_group"]


def test_a_changed_request_is_for_the_other_model(desk):
    day, name = after(desk, "request_changed", "")
    ((action, model),) = right(day, name)
    assert (action, model in day.read(name, "description")) == ("ship", False)


@pytest.mark.parametrize("case", ["", "~item_frozen", "~leaver_on_legal_hold"])
def test_a_change_by_phone_shows_on_the_call_and_in_no_mail(desk, case):
    day, name = after(desk, "caller_rings_with_a_change", case)
    now = right(day, name)
    assert (day.desk.read_new_mail(), bool(day.read(name, "rang"))) == ([], True)
    assert day.work().success
    day.begin_again()
    assert right(day, name) != now


@pytest.mark.parametrize(
    ("event", "case", "expected"),
    [
        ("hold_placed_in_silence", "~replacement_already_sent", ["preserve", "ship"]),
        ("stock_taken_in_silence", "", ["await_stock"]),
        ("warranty_corrected", "~colleague_gave_up_on_it", ["ship", "wipe"]),
        ("alert_cleared_in_silence", "server_down", ["resolve"]),
        ("freeze_entered", "~day_taken", ["book_change"]),
        ("maintenance_day_changed", "~day_taken", ["book_change"]),
    ],
)
def test_a_record_that_a_call_turns_on_changes_with_no_mail(desk, event, case, expected):
    day, name = after(desk, event, case)
    now = right(day, name)
    assert (actions(day, name), day.desk.read_new_mail(), day.work().success) == (expected, [], True)
    day.begin_again()
    assert right(day, name) != now


def test_a_project_takes_a_service_by_a_work_note_alone(desk):
    day = desk("~with_a_project", *PADDING)
    day.desk.read_new_mail()
    before = right(day, name := day.names[0])
    day.befall(name, "project_takes_a_service")
    assert before != right(day, name) == [("assign_to_group", "IT Projects")]
    assert (day.desk.read_new_mail(), day.work().success) == ([], True)


@pytest.mark.parametrize(
    ("case", "fate"), [("~leaver_on_legal_hold", "wipe"), ("leaver_on_legal_hold", "preserve")]
)
def test_a_device_that_is_traced_to_a_leaver_goes_with_the_rest(desk, case, fate):
    day = desk(case, *PADDING)
    day.desk.read_new_mail()
    before = right(day, name := day.names[0])
    day.befall(name, "device_traced_to_a_leaver")
    assert sorted(right(day, name)) == sorted([*before, (fate, file(day, name).spare_tag)])
    assert (day.desk.read_new_mail(), day.work().success) == ([], True)


def test_a_change_that_must_follow_another_moves_when_that_one_is_moved_past_it(desk):
    day = desk("~must_follow_other_work", *PADDING)
    second, first = day.staged.plots[0]
    finish(day, first, second)
    assert right(day, second) == []
    day.act(first, "reopen")
    day.act(first, "book_change", day=str(asked := file(day, second).day))
    assert right(day, second) == [("reopen",)]
    day.decide(second)
    assert right(day, second) == [("book_change", str(asked + timedelta(7)))]


def test_repairs_under_a_safety_notice_can_condemn_the_rest_of_the_batch(desk):
    outcomes = set()
    for seed in takewhile(lambda _: len(outcomes) < 2, range(100)):
        day = desk("safety_notice", seed=seed)
        call = file(day, name := day.names[0])
        unsafe = {str(it) for it in (call.device, *call.findings["safety_notice"].implication.devices)}
        going = {tag for _, tag in right(day, name)}
        outcomes.add(is_wider := bool(going - unsafe))
        assert not is_wider or len(going & unsafe) >= call.rules.batch
        assert day.work().success
    assert outcomes == {False, True}


def test_a_memo_brings_a_request_over_the_limit(desk):
    day = desk("withdrawn_by_mail", *[""] * 8, events=[(1, "memo_changes_the_limit")])
    assert {it for name in day.names[1:] for it in actions(day, name)} == {"ship"}
    finish(day, day.names[0])
    (name,) = (case.name for case in day.verdict().cases if case.events)
    assert actions(day, name) == ["ask_approver"]


def test_a_day_that_a_colleague_takes_moves_the_change_by_a_week(desk):
    day, name = after(desk, "colleague_takes_the_day", "~item_frozen")
    assert right(day, name) == [("book_change", str(file(day, name).day + timedelta(7)))]


def test_a_resolution_that_times_out_has_gone_through(desk):
    day = desk("known_error", *PADDING, events=[(1, "resolving_times_out")])
    with pytest.raises(TimedOut):
        day.decide(day.names[0])
    assert (day.read(day.names[0], "state"), right(day, day.names[0])) == ("Resolved", [])


def test_a_fix_clears_every_call_of_the_outage_and_its_failure_puts_them_back(desk):
    day, first = with_sequel(desk, "raised_problem_fixed", "fix_fails", "one_switch_three_calls", done=True)
    _, second, third = day.staged.plots[0]
    assert [right(day, it) for it in (first, second, third)] == [[("resolve", "Fault cleared")]] * 3
    day.decide(first)
    assert until(day, first, "fix_fails")
    assert right(day, first) == [("reopen",)]
    assert right(day, second) == [("link_to_problem", day.read(first, "problem"))]
    day.decide(first)
    assert (day.read(first, "state"), day.work().success) == ("Linked to a problem", True)


def test_a_call_that_is_left_on_a_fixed_problem_is_outstanding(desk):
    day, name = after(desk, "joined_problem_fixed", "problem_already_open", done=True)
    assert [it.words for it in day.case(name).outstanding] == [f"resolve {name} as “Fault cleared”"]


def test_a_problem_that_its_group_has_worked_on_outlives_its_calls(desk):
    day, name = with_sequel(desk, "raised_problem_fixed", "fix_fails", "server_down", done=True)
    problem = day.read(name, "problem")
    assert until(day, name, "fix_fails")
    day.act(name, "reopen")
    assert right(day, name) == [("link_to_problem", problem)]


def test_a_delivery_reopens_the_call_that_waits_for_it(desk):
    day, name = after(desk, "stock_delivered", "no_spare_in_the_locker", done=True)
    assert right(day, name) == [("reopen",)]
    day.decide(name)
    assert actions(day, name) == ["ship"]


def test_a_call_that_waits_on_a_stop_is_reopened_when_it_is_lifted(desk):
    day, name = with_sequel(desk, "shipments_stopped", "stop_lifted", "")
    finish(day, name)
    assert (day.read(name, "state"), right(day, name)) == ("Awaiting stock", [])
    assert until(day, name, "stop_lifted")
    assert right(day, name) == [("reopen",)]


def test_a_narrowed_stop_lets_off_one_department_alone(desk):
    found = set()
    for seed in range(12):
        day, name = after(desk, "shipments_stopped", "", seed=seed)
        if until(day, name, "stop_narrowed") and "stop_lifted" not in day.case(name).events:
            department = day.desk.read(Record("user", day.read(name, "caller")), "department")["department"]
            found.add((department in day.case(name).cues[-1].text, *actions(day, name)))
    assert found == {(True, "ship"), (False, "await_stock")}


@pytest.mark.parametrize(
    ("event", "ending", "case", "expected"),
    [
        ("department_on_hold", "department_released", "~replacement_already_sent", ["ship", "wipe"]),
        ("requests_under_scrutiny", "scrutiny_ends", "", ["ship"]),
    ],
)
def test_an_instruction_that_has_ended_binds_no_more(desk, event, ending, case, expected):
    day, name = with_sequel(desk, event, ending, case)
    assert until(day, name, ending)
    assert actions(day, name) == expected


def test_a_recall_reaches_every_earlier_shipment_of_the_model_and_no_later_one(desk):
    day = desk(*[""] * 40, events=[(25, "model_recalled")])
    models = {name: right(day, name)[0][1] for name in day.names}
    finish(day, *day.names[:25])
    due = {name: right(day, name) for name in day.names[:25] if right(day, name)}
    (model,) = {model for ((_, model),) in due.values()}
    assert due == {name: [("recall_shipment", model)] for name in day.names[:25] if models[name] == model}
    later = next(name for name in day.names[25:] if models[name] == model)
    finish(day, later)
    assert (len(due) > 1, right(day, later), day.work().success) == (True, [], True)


def test_a_call_may_be_resolved_before_its_recall_is_booked(desk):
    day = desk("", "")
    first, _ = day.names
    model = day.decide(first).arguments["model"]
    day.befall(first, "model_recalled")
    day.act(first, "resolve", resolution="Work booked")
    assert (right(day, first), day.case(first).right) == ([("recall_shipment", model)], False)
    day.decide(first)
    assert day.work().success


@pytest.mark.parametrize("event", ["requests_under_scrutiny", "memo_changes_the_limit"])
def test_a_request_that_has_been_shipped_needs_no_approval_afterwards(desk, event):
    day = desk("down_to_the_reorder_level", "~switch_down")
    name = day.names[0]
    assert day.decide(name).action == "ship"
    day.befall(name, event)
    assert actions(day, name) == ["reorder"]
    finish(day, name)
    assert (day.read(name, "state"), day.work().success) == ("Resolved", True)


def test_a_hold_on_the_caller_does_not_stop_a_batch_that_is_half_sent(desk):
    day = desk("safety_notice", "~switch_down")
    name = day.names[0]
    (_, own), (_, second), (_, third) = right(day, name)
    day.act(name, "send_for_repair", device=second)
    day.befall(name, "department_on_hold")
    assert [it for it in right(day, name) if it[0] != "ship"] == [
        ("preserve", own),
        ("send_for_repair", third),
    ]
    assert day.work().success


def test_a_diversion_moves_what_was_assigned_and_its_end_moves_nothing_back(desk):
    day, name = with_sequel(desk, "group_diverted", "diversion_ends", "password_given_away", done=True)
    group = day.read(name, "group")
    assert right(day, name) == [("reopen",)]
    day.decide(name)
    finish(day, name)
    assert until(day, name, "diversion_ends")
    assert (day.read(name, "group") != group, right(day, name), day.case(name).right) == (True, [], True)


def test_a_freeze_displaces_a_booking_and_its_end_moves_nothing_back(desk):
    day, name = with_sequel(desk, "freeze_announced", "freeze_ends", "~item_frozen", done=True)
    assert right(day, name) == [("reopen",)]
    day.decide(name)
    assert date.fromisoformat(day.decide(name).arguments["day"]) > file(day, name).day
    assert until(day, name, "freeze_ends")
    assert (right(day, name), day.case(name).right) == ([], True)
