import re

import pytest

from compbench.authoring import Phrasebook
from compbench.oracles.browser.input_methods import ByCoordinates
from compbench.task.instance import stage
from compbench.task.registry import get_task
from compbench.world.records import Record

TASK = get_task("l4.payables.16")
ROLE, WORDS = TASK.role, TASK.role.phrasebook
OUTCOMES = {
    "Quantity does not match": "short_delivery goods_returned more_than_ordered damage_noted",
    "Price not agreed": "price_rise tolerance_by_order_date waiver_by_the_wrong_person "
    "waiver_by_a_lapsed_deputy pack_size fee_raised_early",
    "No valid order or contract": "no_order item_not_ordered order_cancelled contract_ended",
    "Wrong sums or tax": "wrong_sum wrong_tax_rate",
    "Duplicate or already paid": "already_paid twice_in_the_queue part_billed_before order_used_up "
    "month_billed_twice month_billed_in_advance paid_by_card",
    "Wrong legal entity": "wrong_entity",
    "Not a valid invoice": "pro_forma",
    "Payment stopped": "supplier_blocked stop_with_no_number stop_lifted_by_the_supplier stop_until "
    "stop_on_one_order stop_in_a_note",
    "Approval refused": "approval_refused",
    "Approval": "over_the_limit approver_away nobody_covers approved_by_the_buyer approved_for_less "
    "approver_will_refuse",
    "Bank details": "other_account one_digit_off_in_the_account account_changed_unchecked "
    "new_account_by_mail",
    "Control review": "too_old booked_by_the_buyer",
    "query_buyer": "receipt_not_booked never_delivered",
    "pay less": "miskeyed_amount early_payment_discount discount_in_the_contract carriage_included "
    "carriage_free_by_contract deposit_not_deducted open_credit agreed_reduction one_credit_for_two",
}
EXPECTED = {twist: outcome for outcome, twists in OUTCOMES.items() for twist in twists.split()}


def has_every_rule(day):
    rules = day.staged.script.files[day.names[0]].rules
    return rules.oldest and rules.deduct_carriage and rules.take_discounts and rules.separate_duties


def outcomes(day, name):
    def outcome(decision):
        if decision.action == "pay":
            return "pay" if decision.arguments["amount"] == day.read(name, "amount") else "pay less"
        return decision.arguments.get("reason", decision.action)

    return set(map(outcome, day.day.right(name)))


def test_each_twist_has_its_outcome_and_its_near_miss_is_paid_in_full(shift):
    assert EXPECTED.keys() == {twist.name for twist in ROLE.twists}
    seed = next(seed for seed in range(50) if has_every_rule(shift("", seed=seed)))
    day = shift(*EXPECTED, *(f"~{twist}" for twist in EXPECTED), seed=seed)
    twisted, spared = (dict(zip(EXPECTED, day.names[at:], strict=False)) for at in (0, len(EXPECTED)))
    assert [twist for twist, name in twisted.items() if EXPECTED[twist] not in outcomes(day, name)] == []
    assert [twist for twist, name in spared.items() if outcomes(day, name) != {"pay"}] == []


def test_mail_about_a_supplier_can_be_found_by_its_name():
    general = (*Phrasebook().wordings, "new_memo.subject", "new_tolerance.subject")
    general += tuple(f"standing.{name}.subject" for name in WORDS.standing)
    subjects = [
        it for name, its in WORDS.wordings.items() if "subject" in name and name not in general for it in its
    ]
    assert [subject for subject in subjects if not re.search("{short}|{supplier}", subject)] == []


def test_the_goal_states_the_step_limit_of_its_mode(tools):
    par = stage(get_task("l4.payables.4"), 0).par["tools"]
    played = tools("l4.payables.4")
    assert played.env.max_steps == 2 * par + 100
    assert f"at most {2 * par + 100} steps" in played.goal
    assert "at most 7 steps" in tools("l4.payables.4", max_steps=7).goal


def test_a_refusal_and_a_later_approval_are_never_of_one_day(shift):
    day = shift(*["~approval_refused"] * 12)
    answers = [day.session.world.store.having("approval", subject=name) for name in day.names]
    assert all(refusal["answered"] < approval["answered"] for refusal, approval in answers)


def test_a_click_in_the_middle_of_a_name_that_wraps_follows_its_link(play):
    played, name = play("l4.payables.16", 1, observe="full"), "Cranhaven Sanitary Supply Limited"
    world = played.session.world
    order, *_ = world.store.having("purchase_order", state="Open")
    world.put("supplier", {"id": order["supplier"], "name": name})
    played.step(f"goto('/purchase_order/{order['id']}')")
    clerk = played.clerk(ByCoordinates)
    link = clerk.main.one("link", name)
    *_, height = clerk.player.observation["extra_element_properties"][link.bid]["bbox"]
    assert height > 30  # two lines
    clerk.click(link, "")
    assert clerk.heading.endswith(name)


def test_the_direct_desk_reads_no_column_that_a_page_lacks(shift):
    day = shift("")
    order = Record("purchase_order", day.read(day.names[0], "order"))
    assert {it["order"] for it in day.desk.related(order, "receipt", "order")} == {order.name}
    with pytest.raises(LookupError, match="No browser could read unit"):
        day.desk.related(order, "receipt", "unit")
