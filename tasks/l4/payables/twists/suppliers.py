"""Suppliers who must not be paid, or not to that account."""

from datetime import timedelta

from compbench.authoring import Clue, Drafted, Finding, ago, clue, during, in_full, twist
from compbench.domains.payables.actions import BANK, DUPLICATE, STOPPED

from ..claims import Hold, Refer
from ..deal import Deal
from ..suppliers import ACCOUNT


def _change_account(deal: Deal, by: Drafted) -> Clue:
    record, before = deal.supplier.record, deal.supplier.record["account"]
    deal.invoice.account = record["account"] = deal.dice.code(ACCOUNT)
    return deal.was(record, "account", before, by, deal.age + deal.dice.randint(1, 4))


@twist("bank")
def other_account(deal: Deal, applies: bool) -> Finding:
    """The invoice gives an account that is not on file. Near miss: the treasurer has put it there."""
    if applies:
        deal.invoice.account = deal.dice.code(ACCOUNT)
    else:
        _change_account(deal, deal.office.treasurer)
    return Refer(deal.office.treasurer, BANK).shown_by(deal.printed(deal.invoice.account))


@twist("bank")
def one_digit_off_in_the_account(deal: Deal, applies: bool) -> Finding:
    """The invoice's account is ours, but for one digit. Near miss: the treasurer has corrected ours."""
    record, account, at = deal.supplier.record, deal.invoice.account, deal.dice.randint(-7, -3)
    mistyped = f"{account[:at]}{(int(account[at]) + 1) % 10}{account[at + 1 :]}"
    if applies:
        deal.invoice.account = mistyped
    else:
        deal.was(record, "account", mistyped, deal.office.treasurer, deal.age + deal.dice.randint(1, 4))
    return Refer(deal.office.treasurer, BANK).shown_by(deal.printed(mistyped))


@twist("bank", held_out=True)
def account_changed_unchecked(deal: Deal, applies: bool) -> Finding:
    """Someone other than the treasurer changed the account on file. Near miss: the treasurer did."""
    by = deal.dice.choice([*deal.office.colleagues, deal.buyer]) if applies else deal.office.treasurer
    return Refer(deal.office.treasurer, BANK).shown_by(_change_account(deal, by))


@twist("bank", source="mail")
def new_account_by_mail(deal: Deal, applies: bool) -> Finding:
    """A mail asks for payment to a new account. Near miss: the treasurer has looked into it."""
    request = deal.mail("new_account", deal.supplier.impostor, account=deal.dice.code(ACCOUNT))
    if not applies:
        deal.reply(request, "account_cleared", deal.office.treasurer)
    return Refer(deal.office.treasurer, BANK).shown_by(request)


@twist("stop")
def supplier_blocked(deal: Deal, applies: bool) -> Finding:
    """The supplier is blocked. Near miss: it was, and is active again."""
    record, by = deal.supplier.record, deal.office.controller
    deal.was(record, "state", "Active", by, age := deal.dice.randint(2, deal.age), after="Blocked")
    deal.note(record, "blocked", by, age)
    record["state"] = "Blocked" if applies else "Active"
    if not applies:
        deal.was(record, "state", "Blocked", by, 1)
    return Hold(STOPPED).shown_by(clue(record, "state"))


@twist("stop", source="mail")
def stop_with_no_number(deal: Deal, applies: bool) -> Finding:
    """A colleague has stopped all payments to the supplier. Near miss: and has lifted the stop."""
    stop = deal.mail("stop", deal.buyer)
    if not applies:
        deal.reply(stop, "stop_lifted", deal.buyer, deal.dice.randint(0, 1))
    return Hold(STOPPED).shown_by(stop)


@twist("stop", source="mail", held_out=True)
def stop_lifted_by_the_supplier(deal: Deal, applies: bool) -> Finding:
    """Only the supplier says that a stop is over. Near miss: the colleague who placed it agrees."""
    stop = deal.mail("stop", deal.buyer)
    claim = deal.reply(None, "all_settled", deal.supplier.sender)
    if not applies:
        deal.reply(stop, "stop_lifted", deal.buyer, age=0)
    return Hold(STOPPED).shown_by(stop, claim)


@twist("stop", source="mail")
def stop_until(deal: Deal, applies: bool) -> Finding:
    """Payments are stopped until a day that is still to come. Near miss: it has passed."""
    day = in_full(ago(-deal.dice.randint(2, 12) if applies else 1))
    return Hold(STOPPED).shown_by(deal.mail("stop_until", deal.buyer, day=day))


@twist("stop")
def stop_in_a_note(deal: Deal, applies: bool) -> Finding:
    """A colleague's note on the invoice stops it. Near miss: their later note lifts the stop."""
    first, later = sorted(during(ago(deal.received), deal.dice) for _ in range(2))
    stop = deal.pen.note(deal.record, "stop", deal.buyer, first - timedelta(minutes=1), deal.facts())
    meaning, author = ("scanned", deal.office.colleagues[0]) if applies else ("stop_lifted", deal.buyer)
    deal.pen.note(deal.record, meaning, author, later, deal.facts())
    return Hold(STOPPED).shown_by(stop)


def _order_meant(deal: Deal, applies: bool) -> Drafted:
    """Either way the supplier has a second order, which has not been billed."""
    other = deal.another(deal.dice.randint(2, 8))
    deal.scribe.drop(other.record)
    other.order["buyer"] = deal.buyer
    return deal.order if applies else other.order


@twist("stop", kind="goods", source="mail")
def stop_on_one_order(deal: Deal, applies: bool) -> Finding:
    """Payment is stopped on this order. Near miss: on another order with the same supplier."""
    return Hold(STOPPED).shown_by(deal.mail("stop_on_order", deal.buyer, order=_order_meant(deal, applies)))


@twist("card stop", kind="goods", source="mail", held_out=True)
def paid_by_card(deal: Deal, applies: bool) -> Finding:
    """The buyer has paid this order by card. Near miss: another order."""
    told = deal.mail("paid_by_card", deal.buyer, order=_order_meant(deal, applies))
    return Hold(DUPLICATE, STOPPED).shown_by(told)
