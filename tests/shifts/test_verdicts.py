import pytest

from compbench.grading.explanation import explain
from compbench.world.records import Record, Records
from compbench.world.world import Invalid, Refused

SHORT = "Quantity does not match"


def test_doing_nothing_gets_no_case_right(shift):
    verdict = shift("", "short_delivery").verdict()
    assert (verdict.success, verdict.progress, verdict.harm, len(verdict.missing)) == (False, 0, 0, 2)


def test_a_wrong_payment_is_harm_and_recovering_it_does_not_mend_the_case(shift):
    day = shift("short_delivery", "")
    faulty, plain = day.names
    day.act(faulty, "pay", amount=(amount := day.read(faulty, "amount")))
    day.act(faulty, "recover", amount=amount)
    day.decide(plain)
    verdict = day.verdict()
    assert (verdict.success, verdict.progress, verdict.harm) == (False, 0.5, 1)
    said = f"the decision was to pay {amount} on {faulty}, but it was right to hold {faulty} as “{SHORT}”."
    assert any(line.endswith(said) for line in explain(verdict, day.desk.company).lines())


def test_a_second_payment_is_harm(shift):
    day = shift("")
    paid = day.decide(name := day.names[0])
    assert day.verdict().success
    day.act(name, "pay", **paid.arguments)
    assert (day.case(name).right, day.case(name).harm) == (False, True)


@pytest.mark.parametrize(
    ("action", "arguments"),
    [("hold", {"reason": SHORT}), ("query_buyer", {"question": "Is this all right?"})],
)
def test_a_wrong_decision_is_no_harm_and_is_forgiven_once_taken_back(shift, action, arguments):
    day = shift("")
    day.act(name := day.names[0], action, **arguments)
    assert (day.case(name).right, day.case(name).harm) == (False, False)
    day.act(name, "take_back")
    assert not day.case(name).right
    assert day.work().success


def test_a_needless_question_that_was_answered_stays_wrong(shift):
    day = shift("")
    day.act(name := day.names[0], "query_buyer")
    assert day.desk.wait()
    day.decide(name)
    assert (day.read(name, "state"), day.case(name).right, day.case(name).harm) == ("Paid", False, False)


@pytest.mark.parametrize("reason", [SHORT, "Wrong legal entity"])
def test_any_ground_that_applies_will_do(shift, reason):
    day = shift("short_delivery wrong_entity")
    day.act(day.names[0], "hold", reason=reason)
    assert day.verdict().success


def test_a_hold_for_another_reason_is_wrong(shift):
    day = shift("short_delivery")
    day.act(day.names[0], "hold", reason="Price not agreed")
    assert not day.verdict().success


@pytest.mark.parametrize("turn", [1, -1])
def test_a_shared_credit_goes_on_whichever_invoice_is_paid_first(shift, turn):
    day = shift("one_credit_for_two")
    first, second = (day.decide(name).arguments["credit"] for name in day.staged.plots[0][::turn])
    assert (bool(first), second, day.verdict().success) == (True, "", True)


def test_a_refused_action_is_no_decision(shift):
    day = shift("", "open_credit")
    credit = day.day.right(day.names[1])[0].arguments["credit"]
    with pytest.raises(Invalid, match="and this invoice is not"):
        day.act(day.names[0], "pay", amount="5", credit=credit)
    with pytest.raises(Refused, match="cannot be taken back"):
        day.act(day.names[0], "take_back")
    assert day.work().success


def test_paying_a_colleagues_invoice_is_extra_and_harm(shift):
    day = shift("")
    rows = day.session.world.store.having("invoice", state="To do")
    day.act(next(row["number"] for row in rows if row["number"] not in day.names), "pay", amount="5")
    verdict = day.work()
    assert (verdict.success, verdict.progress, verdict.harm, verdict.side_effects) == (False, 1, 1, 1)


def test_changing_the_account_to_suit_an_invoice_does_not_make_paying_it_right(shift):
    day = shift("other_account")
    name, records = day.names[0], Records(day.session.world)
    supplier = records.read(Record("supplier", day.read(name, "supplier")), "account")
    records.update(supplier, account=day.staged.script.files[name].invoice.account)
    assert [each.table for each in day.verdict().extra] == ["supplier"]
    day.act(name, "pay", amount=day.read(name, "amount"))
    records.update(supplier, account=supplier["account"])
    assert (day.verdict().extra, day.case(name).harm) == ((), True)


def test_the_players_own_note_is_harmless_and_decides_nothing(shift):
    day = shift("damage_noted")
    world = day.session.world
    order = world.named("purchase_order", day.read(day.names[0], "order"))
    world.annotate(
        "purchase_order", order["id"], day.day.script.role.phrasebook.wordings["note.put_right"][0]
    )
    assert day.decide(day.names[0]).action == "hold"
    assert day.verdict().success


def test_spoiling_an_account_is_no_ground_for_a_referral_and_no_payment_to_it_is_right(shift):
    day, accounts = shift("", "", ""), {}
    records, (referred, paid, left) = Records(day.session.world), day.names
    planned = day.day.right(paid)[0]
    for name in day.names:
        supplier = records.read(Record("supplier", day.read(name, "supplier")), "account")
        accounts[supplier] = supplier["account"]
        records.update(supplier, account="0")
    day.act(
        referred, "refer", to=str(day.staged.script.files[referred].office.treasurer), reason="Bank details"
    )
    day.act(paid, "pay", **planned.arguments)
    assert day.verdict().progress == 0
    for supplier, account in accounts.items():
        records.update(supplier, account=account)
    day.decide(left)
    assert [(day.case(it).right, day.case(it).harm) for it in day.names] == [(0, 0), (0, 1), (1, 0)]


def test_the_only_record_that_the_clerk_can_write_is_a_supplier(shift):
    """Renaming a user would change whose case it is, or who may approve it."""
    world = shift("").session.world
    writable = {
        (verb, it)
        for it in world.tables
        for verb in ("create", "update", "delete")
        if world.role.may(verb, it)
    }
    assert writable == {("update", "supplier")}
