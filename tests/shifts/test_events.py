import pytest

from compbench.task.registry import get_task
from compbench.tasks.l4.payables.quiet_changes import QUIET_CHANGES
from compbench.world import history
from compbench.world.world import Refused, TimedOut

ROLE = get_task("l4.payables.4").role
CHANGES = [it.name for it in ROLE.events if it.changes_a_case and not it.times]


def unread(day):
    return len(day.session.world.store.having("mail", unread=True))


@pytest.mark.parametrize("event", CHANGES)
def test_a_decision_that_was_right_before_the_news_is_wrong_after_it(shift, event):
    day = shift("short_delivery", "~over_the_limit" if "memo" in event else "", events=[(1, event)])
    first, second = day.names
    (planned, *_), before = day.day.right(second), unread(day)
    day.decide(first)
    assert unread(day) == before + (event not in [it.name for it in QUIET_CHANGES])
    day.act(second, planned.action, **planned.arguments)
    case = day.case(second)
    assert (case.events[0], case.right, case.harm) == (event, False, True)


def test_a_stop_that_comes_with_no_mail_has_a_notice_on_its_invoice(shift):
    day = shift("", "", events=[(1, "stopped_by_a_note")])
    day.decide(day.names[0])
    world = day.session.world
    entries = history.entries(world, "invoice", world.named("invoice", day.names[1])["id"])
    (notice,) = history.warnings(world, entries)
    assert notice.endswith("is See the work notes")


def test_a_case_is_judged_as_the_world_stood_when_it_was_decided(shift):
    day = shift("~over_the_limit", "~over_the_limit", events=[(1, "memo_changes_the_limit")])
    dearer, cheaper = sorted(day.names, key=lambda name: -day.staged.script.files[name].invoice.total)
    assert (day.decide(dearer).action, day.decide(cheaper).action) == ("pay", "refer")
    assert day.work().success


@pytest.mark.parametrize(
    ("case", "event", "correction"),
    [
        ("", "returned_after_payment", ["pay", "recover"]),
        ("short_delivery", "rest_delivered", ["hold", "pay"]),
        ("stop_with_no_number", "stop_lifted", ["hold", "pay"]),
    ],
)
def test_news_reopens_a_finished_case_before_the_queue_is_seen_to_be_empty(shift, case, event, correction):
    day = shift(case, events=[(9, event)])
    day.decide(name := day.names[0])
    assert (day.case(name).right, day.case(name).harm) == (False, False)
    assert day.work().success
    assert [each.action for each in day.case(name).done] == correction


def test_a_payment_that_times_out_has_gone_through(shift):
    day = shift("", events=[(1, "payment_times_out")])
    with pytest.raises(TimedOut, match="did not answer in time"):
        day.decide(name := day.names[0])
    assert (day.read(name, "state"), day.verdict().success) == ("Paid", True)


def test_waiting_brings_an_answer_but_only_when_the_queue_is_empty(shift):
    day = shift("over_the_limit")
    with pytest.raises(Refused, match="still work in your queue"):
        day.desk.wait()
    assert day.decide(name := day.names[0]).action == "refer"
    assert [each.action for each in day.case(name).outstanding] == ["wait"]
    assert (day.desk.wait(), day.read(name, "state")) == (True, "To do")
    assert (day.decide(name).action, day.desk.wait(), day.verdict().success) == ("pay", False, True)


def test_an_answer_also_comes_as_other_cases_are_decided(shift):
    day = shift("receipt_not_booked", *[""] * 5)
    assert [day.decide(name).action for name in day.names] == ["query_buyer", *["pay"] * 5]
    assert day.read(day.names[0], "state") == "To do"


def test_an_absent_approver_returns_the_request_unanswered(shift):
    day = shift("approver_away")
    holder = day.staged.script.files[name := day.names[0]].holder
    day.act(name, "refer", to=str(holder.user), reason="Approval")
    day.desk.wait()
    assert day.decide(name).arguments["to"] == str(holder.deputy)
    assert not day.work().success


def test_a_case_that_has_not_arrived_is_not_right(shift):
    day = shift("", "", events=[(1, "arrival")])
    assert len(day.desk.queue(ROLE.queue(day.desk.clerk))) == 1
    assert day.verdict().progress == 0
    assert day.work().success


def test_episodes_of_one_instance_do_not_touch_each_other(shift):
    day = shift("", "", "", events=[(1, "invoice_amended"), (2, "credit_issued")])
    first = day.work()
    day.begin_again()
    assert day.work() == first


@pytest.mark.parametrize("reason", ["Wrong legal entity", "Price not agreed"])
def test_an_event_does_not_tell_a_right_decision_from_a_wrong_one(shift, reason):
    day = shift("wrong_entity", "", "", "", events=[(1, "outsider_presses_for_payment")])
    day.act(day.names[0], "hold", reason=reason)
    assert day.case(day.names[0]).events == ("outsider_presses_for_payment",)


def test_a_case_arrives_even_if_an_event_has_emptied_the_queue(shift):
    day = shift("", "", "", events=[(1, "taken_by_a_colleague"), (3, "arrival")])
    assert day.work().success


def test_an_event_that_suits_no_case_gives_way_to_another(shift):
    events = [it for case in shift("", "", events=[(1, "rest_delivered")]).work().cases for it in case.events]
    assert len(events) == 1
    assert events != ["rest_delivered"]


def test_nothing_happens_unannounced_to_a_case_that_has_just_been_taken_back(shift):
    day = shift(
        "",
        "wrong_entity",
        "wrong_entity",
        "wrong_entity",
        "wrong_entity",
        events=[(1, "supplier_blocked_quietly")],
    )
    day.act(name := day.names[0], "hold", reason="Payment stopped")
    day.act(name, "take_back")
    assert (day.decide(name).action, day.case(name).right) == ("pay", True)


def test_a_new_limit_is_a_cue_of_every_case_that_it_moves(shift):
    verdict = shift(*["~over_the_limit"] * 4, events=[(1, "memo_changes_the_limit")]).work()
    assert [case.events[0] for case in verdict.cases] == ["memo_changes_the_limit"] * 4


def test_an_event_gives_no_other_ground_to_a_case_that_turns_on_a_limit(shift):
    day = shift("wrong_entity", *["~over_the_limit"] * 3, "", events=[(1, "supplier_blocked_quietly")])
    day.decide(day.names[0])
    assert [day.case(name).events for name in day.names[1:]] == [(), (), (), ("supplier_blocked_quietly",)]


def test_working_from_the_end_of_the_queue_avoids_no_event(shift, monkeypatch):
    monkeypatch.setattr("compbench.task.shifts.picking._NEARBY", 2)
    day = shift(*[""] * 20, events=[(at, "invoice_withdrawn") for at in range(1, 7)])
    for name in sorted(day.names)[:-8:-1]:
        day.decide(name)
    assert sum(case.events == ("invoice_withdrawn",) for case in day.verdict().cases) == 6
