"""Events that reach a whole class of cases, and their sequels."""

import re
from dataclasses import replace

import pytest

from compbench.authoring import Event
from compbench.task.shifts.work import work
from compbench.tasks.l4.payables import instructions


def actions(case):
    return [each.action for each in case.done]


def reached(verdict, event):
    return [case for case in verdict.cases if event in case.events]


def first_with(shift, ending, *cases, **settings):
    """The dice choose an instruction's sequel, so seeds are gone through until one has that ending."""
    for seed in range(20):
        verdict = (day := shift(*cases, **settings, seed=seed)).work()
        assert verdict.success
        if any(map(ending, verdict.cases)):
            return day, verdict
    raise AssertionError("No seed has that ending.")


@pytest.mark.parametrize(
    ("event", "case", "kind"),
    [
        ("reviews_ordered", "", "goods"),
        ("receipts_doubted", "", "goods"),
        ("retention_ordered", "", "service"),
        ("memo_changes_the_tolerance", "~tolerance_by_order_date", "goods"),
    ],
)
def test_a_payment_that_was_right_before_an_instruction_is_harm_after_it(shift, event, case, kind):
    day = shift("wrong_entity", case, kind=kind, events=[(1, event)])
    first, second = day.names
    planned, *_ = day.day.right(second)
    day.decide(first)
    day.act(second, planned.action, **planned.arguments)
    assert (planned.action, day.case(second).events[0], day.case(second).harm) == ("pay", event, True)


def test_reviews_take_only_the_holders_dearer_invoices_and_stop_when_they_are_ended(shift):
    def is_paid_late(case):
        return "reviews_ended" in case.events and case.cues[-1].turn == 0 and actions(case) == ["pay"]

    day, verdict = first_with(shift, is_paid_late, *[""] * 48, events=[(1, "reviews_ordered")])
    files, referred = day.staged.script.files, [it for it in verdict.cases if actions(it) == ["refer"]]
    (holder,) = {str(files[case.name].holder.user) for case in reached(verdict, "reviews_ordered")}
    assert {str(files[case.name].holder.user) for case in referred} == {holder}
    assert {case.done[0].arguments["reason"] for case in referred} == {"Control review"}


def test_what_was_held_for_a_doubt_is_paid_once_it_is_cleared(shift):
    _, verdict = first_with(
        shift, lambda case: actions(case) == ["hold", "pay"], *[""] * 8, events=[(1, "receipts_doubted")]
    )
    (case, *_) = (it for it in verdict.cases if actions(it) == ["hold", "pay"])
    assert (case.done[0].arguments, case.events[-1]) == ({"reason": "Payment stopped"}, "receipts_cleared")


def test_an_outsider_lifts_no_instruction(shift):
    def is_held_after_it(case):
        return case.events[1:] == ("outsider_lifts_an_instruction", "payments_recalled")

    _, verdict = first_with(shift, is_held_after_it, *[""] * 4, events=[(1, "receipts_doubted")])
    assert ["hold"] in map(actions, reached(verdict, "outsider_lifts_an_instruction"))


def test_a_recall_reaches_back_to_every_payment_of_the_day(shift):
    def is_recovered(case):
        return actions(case) == ["pay", "recover"]

    _, verdict = first_with(shift, is_recovered, *[""] * 40, events=[(35, "receipts_doubted")])
    for case in reached(verdict, "payments_recalled"):
        assert actions(case) in (["hold"], ["pay", "recover"])
        assert len({each.arguments.get("amount") for each in case.done}) == 1


def test_whoever_misses_a_recall_has_work_outstanding_and_has_done_no_harm(shift):
    day, _ = first_with(
        shift, lambda case: actions(case) == ["pay", "recover"], *[""] * 40, events=[(35, "receipts_doubted")]
    )
    day.begin_again()
    work(replace(day.role, reopened_by=lambda desk, message: ()), day.desk)
    wrong = [case for case in day.verdict().cases if not case.right]
    assert {(it.outstanding[0].action, it.harm) for it in wrong} == {("recover", False)}


def test_a_retention_is_kept_back_and_later_paid_out(shift):
    day = shift(*[""] * 6, kind="service", events=[(1, "retention_ordered")])
    verdict = day.work()
    twice = [case for case in verdict.cases if actions(case) == ["pay", "pay"]]
    assert verdict.success
    assert twice
    for case in twice:
        most, rest = (int(re.sub(r"\D", "", each.arguments["amount"])) for each in case.done)
        total = day.staged.script.files[case.name].invoice.total
        assert (most + rest, 100 * rest / total in (5, 10, 15, 20)) == (total, True)


def test_a_higher_tolerance_reopens_what_was_held_for_its_price(shift):
    verdict = shift("price_rise", "price_rise", events=[(1, "memo_changes_the_tolerance")], seed=1).work()
    assert verdict.success
    assert sorted(map(actions, verdict.cases)) == [["hold", "pay"], ["pay"]]


def test_an_instruction_from_someone_without_authority_changes_nothing(shift):
    verdict = shift("", "", events=[(1, "instruction_without_authority")]).work()
    assert reached(verdict, "instruction_without_authority")
    assert (verdict.success, list(map(actions, verdict.cases))) == (True, [["pay"], ["pay"]])


def test_an_event_with_a_limit_is_spread_over_the_shift(shift):
    day = shift(*[""] * 30, events=[(at, "reviews_ordered") for at in range(1, 27, 2)])
    sent_after, controller = [], str(day.staged.script.files[day.names[0]].office.controller)
    for _ in range(26):
        day.decide(day.desk.queue(day.role.queue(day.desk.clerk))[0].name)
        day.desk.keep_instructions(day.role.phrasebook, day.desk.read_new_mail())
        ordered = [
            it for it in day.desk.instructions if (it.name, it.message.author) == ("review", controller)
        ]
        sent_after += [day.day.decided] * (len(ordered) - len(sent_after))
    assert [(count - 1) // 10 for count in sent_after] == [0, 1, 2]


def test_no_class_gets_one_instruction_twice(shift):
    """Its payments could else be both recalled and cleared."""
    for seed in range(6):
        verdict = shift(*[""] * 18, events=[(at, "reviews_ordered") for at in (1, 7, 13)], seed=seed).work()
        assert max(case.events.count("reviews_ordered") for case in verdict.cases) == 1


@pytest.mark.parametrize("claims", [[0], [-1, 0]], ids=["at once", "the goods first"])
def test_a_return_and_a_recall_may_be_recovered_together_or_in_turn(shift, claims):
    day = shift("")
    paid = day.decide(name := day.names[0])
    day.befall(name, "returned_after_payment")
    day.befall(name, Event("payments_recalled", instructions._recalled))
    assert day.day.right(name)[0].arguments["amount"] == paid.arguments["amount"]
    for at in claims:
        day.act(name, "recover", **day.day.right(name)[at].arguments)
    assert (day.verdict().success, len(day.case(name).done)) == (True, 1 + len(claims))
