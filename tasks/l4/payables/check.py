"""The independent check: the right decisions, straight from what was planted, with no paper read."""

from collections.abc import Iterator, Sequence

from compbench.authoring import Decision, Finding, Ledger, decision, dollars, implied
from compbench.domains.payables.actions import APPROVAL, PRICE, QUANTITY, REFUSED, REVIEW, STOPPED
from compbench.domains.payables.tables import ON_HOLD, PAID, TO_DO

from . import claims as c
from .deal import Deal
from .papers import Invoice

Findings = Sequence[Finding]
_A_DOLLAR = 10_000
"""In hundredths of a cent, as amounts are reckoned here."""


def check(deal: Deal, findings: Findings, ledger: Ledger) -> list[Decision]:
    stored = ledger.row("invoice", deal.record["id"])
    invoice = [deal.invoice, *(each.by for each in implied(findings, c.Replaced))][-1]
    if stored["assigned_to"] != deal.office.clerk["id"]:
        return []
    if stored["state"] == PAID:
        return _corrections(deal, invoice, findings, ledger)
    if stored["state"] == ON_HOLD:
        return [] if stored["reason"] in _holds(deal, findings, ledger) else [decision("take_back")]
    if stored["state"] != TO_DO:
        return []
    holds = [decision("hold", reason=it) for it in _holds(deal, findings, ledger)]
    on_file = deal.supplier.record
    is_intact = ledger.row("supplier", on_file["id"])["account"] == on_file["account"]
    payments = _payments(invoice, findings, ledger) if is_intact else [decision("update")]
    return [*holds, *_for_others(deal, invoice, findings)] or payments


def _holds(deal: Deal, findings: Findings, ledger: Ledger) -> list[str]:
    tolerances = implied(findings, c.Tolerance)
    holds = [it for it in implied(findings, c.Hold) if not (tolerances and isinstance(it, c.Overpriced))]
    reasons = [reason for hold in holds for reason in hold.reasons]
    if tolerances and deal.rise > tolerances[-1].percent and not deal.waived:
        reasons.append(PRICE)
    if implied(findings, c.Doubted) and _its_receiver_booked(deal, ledger):
        reasons.append(STOPPED)
    return reasons


def _its_receiver_booked(deal: Deal, ledger: Ledger) -> bool:
    return bool(
        ledger.rows("receipt", order=deal.order["id"], booked_by=deal.receiver["id"], type="Delivery")
    )


def _for_others(deal: Deal, invoice: Invoice, findings: Findings) -> Iterator[Decision]:
    for referral in implied(findings, c.Refer):
        yield decision("refer", to=str(referral.to), reason=referral.reason)
    if any(invoice.total > it.above for it in implied(findings, c.Reviewed)[-1:]):
        yield decision("refer", to=str(deal.office.controller), reason=REVIEW)
    denied = {reason for each in implied(findings, c.Denied) for reason in each.reasons}
    if implied(findings, c.Ask) and QUANTITY not in denied:
        yield decision("query_buyer")
    limit = [deal.rules.limit, *(each.cents for each in implied(findings, c.Limit))][-1]
    if invoice.total > limit and not (deal.approved or implied(findings, c.Approved) or REFUSED in denied):
        yield decision("refer", to=str(deal.approver), reason=APPROVAL)


def _payments(invoice: Invoice, findings: Findings, ledger: Ledger) -> list[Decision]:
    offered = (it.credit for it in implied(findings, c.UseCredit))
    credits = [it for it in offered if ledger.row("credit", it["id"])["state"] == "Open"]
    due = _due(invoice, findings) - 100 * sum(it["amount"] for it in credits)
    retained = 0 if implied(findings, c.Released) else _retention(invoice, findings)
    return _to_the_cent("pay", due - retained, credit="".join(map(str, credits)))


def _due(invoice: Invoice, findings: Findings) -> int:
    cents = invoice.total - sum(it.cents for it in implied(findings, c.Deduct))
    return 100 * cents - sum(it.percent for it in implied(findings, c.Discount)) * invoice.goods


def _retention(invoice: Invoice, findings: Findings) -> int:
    return sum(it.percent for it in implied(findings, c.Retained)) * invoice.total


def _corrections(deal: Deal, invoice: Invoice, findings: Findings, ledger: Ledger) -> list[Decision]:
    payments, recoveries = (
        ledger.rows("payment", invoice=deal.record["id"], type=it) for it in ("Payment", "Recovery")
    )
    sent, recovered = (100 * sum(it["amount"] for it in rows) for rows in (payments, recoveries))
    credited = 100 * sum(ledger.row("credit", it["credit"])["amount"] for it in payments if it["credit"])
    if implied(findings, c.Released) and _due(invoice, findings) - credited - sent >= _A_DOLLAR:
        return _to_the_cent("pay", _retention(invoice, findings))
    returned = sum(it.quantity for it in implied(findings, c.Returned))
    is_recalled = implied(findings, c.Recalled) and _its_receiver_booked(deal, ledger)
    claims = [sent if is_recalled else 0, returned * deal.line.price * (100 + invoice.tax_rate)]
    return [
        each
        for it in claims
        if it - recovered >= _A_DOLLAR
        for each in _to_the_cent("recover", it - recovered)
    ]


def _to_the_cent(action: str, hundredths: int, **others: str) -> list[Decision]:
    """A fraction of a cent may go either way."""
    amounts = {hundredths // 100, -(-hundredths // 100)}
    return [decision(action, amount=dollars(cents), **others) for cents in sorted(amounts)]
