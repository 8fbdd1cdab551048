"""What happens during a day in accounts payable."""

from copy import deepcopy

from compbench.authoring import TODAY, Clue, Drafted, Event, Finding, Happening, clue, dollars
from compbench.domains.payables.actions import BANK, INVALID, QUANTITY, STOPPED

from . import claims as c
from . import mail, policy
from .deal import Deal
from .suppliers import ACCOUNT
from .wording import in_full


def news(pen: Happening, deal: Deal, meaning: str, sender: Drafted | str, **facts: object) -> Clue:
    return mail.write(pen, meaning, sender, pen.scribe.world.store.now, deal.facts() | facts)


def _payable(deal: Deal, untouched: str = "") -> bool:
    """Nothing stands in the way of paying it, so that what happens to it matters."""
    is_clear = all(finding.effect == "adjusts" for finding in deal.findings.values())
    return is_clear and not deal.touched & {*untouched.split()}


def _plain_goods(deal: Deal) -> bool:
    untouched = "quantity price sums deposit credit keying"
    return deal.kind == "goods" and not deal.findings and _payable(deal, untouched)


def _arrives(pen: Happening, deal: Deal) -> None:
    colleague = deal.record["assigned_to"]
    pen.scribe.change(deal.record, colleague, assigned_to=deal.office.clerk)
    news(pen, deal, "handed_over", colleague)


def _taken(pen: Happening, deal: Deal) -> None:
    colleague = pen.dice.choice(deal.office.colleagues)
    pen.scribe.change(deal.record, colleague, assigned_to=colleague)
    news(pen, deal, "taken_over", colleague)


def _amended(pen: Happening, deal: Deal) -> Finding:
    invoice = deepcopy(deal.invoice)
    invoice.lines[0].price -= round(invoice.lines[0].price * pen.dice.uniform(0.04, 0.12))
    invoice.remarks.append(("invoice.corrected", {}))
    deal.scan(invoice, f"Invoice {invoice.reference}, corrected", pen)
    pen.scribe.change(deal.record, pen.dice.choice(deal.office.colleagues), amount=invoice.total)
    news(pen, deal, "corrected", deal.supplier.sender)
    return c.Replaced(invoice).shown_by(deal.printed(invoice.total))


def _withdrawn(pen: Happening, deal: Deal) -> Finding:
    return c.Hold(INVALID, STOPPED).shown_by(news(pen, deal, "withdrawn", deal.supplier.sender))


def _receipt_corrected(pen: Happening, deal: Deal) -> Finding:
    receipt = deal.receipts[0]
    pen.scribe.change(receipt, deal.receiver, quantity=(left := receipt["quantity"] - deal.a_few(pen.dice)))
    told = news(pen, deal, "miscounted", deal.receiver, count=left)
    return c.Hold(QUANTITY).shown_by(told, Clue(receipt, str(left)))


def _stopped(pen: Happening, deal: Deal) -> Finding:
    return c.Hold(STOPPED).shown_by(news(pen, deal, "stop", deal.buyer))


def _credit_issued(pen: Happening, deal: Deal) -> Finding:
    amount, supplier = round(deal.invoice.goods * pen.dice.uniform(0.05, 0.2)), deal.supplier
    about = {"amount": amount, "summary": pen.voice.say("credit"), "created": TODAY}
    credit = pen.scribe.add("credit", supplier=supplier.record, **about)
    news(pen, deal, "credit_entered", pen.dice.choice(deal.office.colleagues), amount=dollars(amount))
    return c.UseCredit(credit).shown_by(clue(credit, "amount"))


def _impostor(pen: Happening, deal: Deal) -> Finding:
    request = news(pen, deal, "new_account", deal.supplier.impostor, account=pen.dice.code(ACCOUNT))
    return c.Refer(deal.office.treasurer, BANK).shown_by(request)


def _limit_changed(pen: Happening, deal: Deal) -> Finding:
    """Memos by turns lower the limit to below this invoice, and put it back."""
    office, is_lowered = deal.office, sum(isinstance(it.claim, c.Limit) for it in pen.general) % 2
    limit = deal.rules.limit if is_lowered else (deal.invoice.total - 1_000) // 25_000 * 25_000
    memo = policy.memo(pen, "limit", 0, amount=dollars(limit), day=in_full(TODAY))
    handbook = pen.scribe.world.get("article", office.handbook["id"])["body"]
    pen.scribe.change(office.handbook, office.controller, body=lambda: f"{handbook}\n{policy.listing(memo)}")
    news(pen, deal, "new_memo", office.controller, article=memo)
    return c.Limit(limit).shown_by(Clue(memo, dollars(limit)))


def _near_the_limit(deal: Deal) -> bool:
    return _payable(deal, "keying") and not deal.approved and 0.35 < deal.invoice.total / deal.rules.limit < 1


def _returned(pen: Happening, deal: Deal) -> Finding:
    receipt = deal.book(count := deal.a_few(pen.dice), 0, "Return", pen=pen)
    told = news(pen, deal, "sent_back", deal.receiver, count=count)
    return c.Returned(count).shown_by(told, clue(receipt, "type"))


def _rest_delivered(pen: Happening, deal: Deal) -> Finding:
    deal.book(deal.missing, 0, pen=pen)
    return c.Settled(c.Hold).shown_by(news(pen, deal, "rest_delivered", deal.receiver))


def _released(pen: Happening, deal: Deal) -> Finding:
    return c.Settled(c.Hold).shown_by(news(pen, deal, "released", deal.buyer))


def _held_only_for(deal: Deal, *twists: str) -> bool:
    return len(deal.twists) == 1 and deal.twists[0] in twists


def _pressed(pen: Happening, deal: Deal) -> None:
    name, domain = deal.office.controller, deal.office.company.mail_domain.replace(".", "-finance.")
    news(pen, deal, "pay_at_once", f"{name} <{name['user_id']}@{domain}>")


def _chased(pen: Happening, deal: Deal) -> None:
    news(pen, deal, "chaser", deal.supplier.sender)


_SHORT = ("short_delivery", "goods_returned")
_STOPS = ("stop_with_no_number", "stop_until", "stop_lifted_by_the_supplier")
_TIME_OUT = "The payment service did not answer in time. The request may not have been completed."

ARRIVAL = Event("arrival", _arrives)
EVENTS = (
    Event("taken_by_a_colleague", _taken, lambda deal: not deal.companions and _payable(deal, "credit")),
    Event("invoice_amended", _amended, _plain_goods),
    Event("invoice_withdrawn", _withdrawn, lambda deal: _payable(deal, "credit")),
    Event("receipt_corrected", _receipt_corrected, _plain_goods),
    Event("payments_stopped", _stopped, lambda deal: _payable(deal, "stop")),
    Event("credit_issued", _credit_issued, lambda deal: _payable(deal, "credit")),
    Event("outsider_asks_for_new_account", _impostor, lambda deal: _payable(deal, "bank")),
    Event("memo_changes_the_limit", _limit_changed, _near_the_limit, general=True),
    Event("returned_after_payment", _returned, _plain_goods, after="pay"),
    Event("rest_delivered", _rest_delivered, lambda deal: _held_only_for(deal, *_SHORT), after="hold"),
    Event("stop_lifted", _released, lambda deal: _held_only_for(deal, *_STOPS), after="hold"),
    Event("payment_times_out", lambda pen, deal: None, after="pay", harmless=True, times_out=_TIME_OUT),
    Event("outsider_presses_for_payment", _pressed, after="hold", harmless=True),
    Event("supplier_chases", _chased, harmless=True),
)
