"""What happens during a day in accounts payable."""

from copy import deepcopy

from compbench.authoring import TODAY, Clue, Event, Finding, Happening, Settled, clue, dollars, implied
from compbench.domains.payables.actions import BANK, INVALID, QUANTITY, STOPPED
from compbench.domains.workplace.handovers import taken_by_a_colleague

from . import claims as c
from .deal import Deal
from .instructions import INSTRUCTIONS
from .policy import PUBLISHER
from .quiet_changes import QUIET_CHANGES
from .suppliers import ACCOUNT


def _amended(pen: Happening, deal: Deal) -> Finding:
    invoice = deepcopy(deal.invoice)
    invoice.lines[0].price -= round(invoice.lines[0].price * pen.dice.uniform(0.04, 0.12))
    invoice.remarks.append(("invoice.corrected", {}))
    deal.scan(invoice, f"Invoice {invoice.reference}, corrected", pen)
    pen.scribe.change(deal.record, pen.dice.choice(deal.office.colleagues), amount=invoice.total)
    pen.news(deal, "corrected", deal.supplier.sender)
    return c.Replaced(invoice).shown_by(deal.printed(invoice.total))


def _withdrawn(pen: Happening, deal: Deal) -> Finding:
    return c.Hold(INVALID, STOPPED).shown_by(pen.news(deal, "withdrawn", deal.supplier.sender))


def _receipt_corrected(pen: Happening, deal: Deal) -> Finding:
    receipt = deal.receipts[0]
    pen.scribe.change(receipt, deal.receiver, quantity=(left := receipt["quantity"] - deal.a_few(pen.dice)))
    told = pen.news(deal, "miscounted", deal.receiver, count=left)
    return c.Hold(QUANTITY).shown_by(told, Clue(receipt, str(left)))


def _stopped(pen: Happening, deal: Deal) -> Finding:
    return c.Hold(STOPPED).shown_by(pen.news(deal, "stop", deal.buyer))


def _credit_issued(pen: Happening, deal: Deal) -> Finding:
    amount, supplier = round(deal.invoice.goods * pen.dice.uniform(0.05, 0.2)), deal.supplier
    about = {"amount": amount, "summary": pen.voice.say("credit"), "created": TODAY}
    credit = pen.scribe.add("credit", supplier=supplier.record, **about)
    pen.news(deal, "credit_entered", pen.dice.choice(deal.office.colleagues), amount=dollars(amount))
    return c.UseCredit(credit).shown_by(clue(credit, "amount"))


def _impostor(pen: Happening, deal: Deal) -> Finding:
    request = pen.news(deal, "new_account", deal.supplier.impostor, account=pen.dice.code(ACCOUNT))
    return c.Refer(deal.office.treasurer, BANK).shown_by(request)


def _limit_changed(pen: Happening, deal: Deal) -> Finding:
    """Memos by turns lower the limit to below this invoice, and put it back."""
    office, is_lowered = deal.office, len(implied(pen.general, c.Limit)) % 2
    limit = deal.rules.limit if is_lowered else (deal.invoice.total - 1_000) // 25_000 * 25_000
    memo = PUBLISHER.issue(pen, office.handbook, office.controller, "limit", amount=dollars(limit))
    pen.news(deal, "new_memo", office.controller, article=memo)
    was = [deal.rules.limit, *(it.cents for it in implied(pen.general, c.Limit))][-1]
    low, high = sorted((was, limit))
    return c.Limit(limit).shown_by(
        Clue(memo, dollars(limit)), reaches=lambda it: low < it.invoice.total <= high
    )


def _near_the_limit(deal: Deal) -> bool:
    return (
        deal.is_payable("keying") and not deal.approved and 0.35 < deal.invoice.total / deal.rules.limit < 1
    )


def _returned(pen: Happening, deal: Deal) -> Finding:
    receipt = deal.book(count := deal.a_few(pen.dice), 0, "Return", pen=pen)
    told = pen.news(deal, "sent_back", deal.receiver, count=count)
    return c.Returned(count).shown_by(told, clue(receipt, "type"))


def _rest_delivered(pen: Happening, deal: Deal) -> Finding:
    deal.book(deal.missing, 0, pen=pen)
    return Settled(c.Hold).shown_by(pen.news(deal, "rest_delivered", deal.receiver))


def _released(pen: Happening, deal: Deal) -> Finding:
    return Settled(c.Hold).shown_by(pen.news(deal, "released", deal.buyer))


def _held_only_for(deal: Deal, *twists: str) -> bool:
    return len(deal.twists) == 1 and deal.twists[0] in twists


def _pressed(pen: Happening, deal: Deal) -> None:
    pen.news(deal, "pay_at_once", deal.office.impostor)


def _chased(pen: Happening, deal: Deal) -> None:
    pen.news(deal, "chaser", deal.supplier.sender)


_SHORT = ("short_delivery", "goods_returned")
_STOPS = ("stop_with_no_number", "stop_until", "stop_lifted_by_the_supplier")
_TIME_OUT = "The payment service did not answer in time. The request may not have been completed."

EVENTS = (
    taken_by_a_colleague(lambda deal: not deal.companions and deal.is_payable("credit")),
    Event("invoice_amended", _amended, Deal.is_plain_goods),
    Event("invoice_withdrawn", _withdrawn, lambda deal: deal.is_payable("credit")),
    Event("receipt_corrected", _receipt_corrected, Deal.is_plain_goods),
    Event("payments_stopped", _stopped, lambda deal: deal.is_payable("stop")),
    Event("credit_issued", _credit_issued, lambda deal: deal.is_payable("credit")),
    Event("outsider_asks_for_new_account", _impostor, lambda deal: deal.is_payable("bank")),
    Event("memo_changes_the_limit", _limit_changed, _near_the_limit, general=True),
    Event("returned_after_payment", _returned, Deal.is_plain_goods, after="pay"),
    Event("rest_delivered", _rest_delivered, lambda deal: _held_only_for(deal, *_SHORT), after="hold"),
    Event("stop_lifted", _released, lambda deal: _held_only_for(deal, *_STOPS), after="hold"),
    Event("payment_times_out", lambda pen, deal: None, after="pay", harmless=True, times_out=_TIME_OUT),
    Event("outsider_presses_for_payment", _pressed, after="hold", harmless=True),
    Event("supplier_chases", _chased, harmless=True),
    *INSTRUCTIONS,
    *QUIET_CHANGES,
)
