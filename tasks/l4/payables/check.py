"""The independent check: the right decisions, straight from what was planted, with no paper read."""

from collections.abc import Iterator, Sequence

from compbench.authoring import Decision, Finding, Ledger, dollars, implied
from compbench.domains.payables.actions import APPROVAL, QUANTITY, REFUSED
from compbench.domains.payables.tables import ON_HOLD, PAID, TO_DO

from . import claims as c
from .deal import Deal
from .papers import Invoice

Findings = Sequence[Finding]


def check(deal: Deal, findings: Findings, ledger: Ledger) -> list[Decision]:
    stored = ledger.row("invoice", deal.record["id"])
    invoice = [deal.invoice, *(each.by for each in implied(findings, c.Replaced))][-1]
    if stored["assigned_to"] != deal.office.clerk["id"]:
        return []
    if stored["state"] == PAID:
        owed = sum(
            it.quantity * deal.line.price * (100 + invoice.tax_rate) for it in implied(findings, c.Returned)
        )
        recovered = ledger.rows("payment", invoice=deal.record["id"], type="Recovery")
        return [] if recovered or not owed else _to_the_cent("recover", owed)
    if stored["state"] == ON_HOLD:
        stands = any(stored["reason"] in hold.reasons for hold in implied(findings, c.Hold))
        return [] if stands else [Decision(action="take_back")]
    if stored["state"] != TO_DO:
        return []
    on_file = deal.supplier.record
    is_intact = ledger.row("supplier", on_file["id"])["account"] == on_file["account"]
    payments = _payments(invoice, findings, ledger) if is_intact else [Decision(action="update")]
    return list(_other_than_paying(deal, invoice, findings)) or payments


def _other_than_paying(deal: Deal, invoice: Invoice, findings: Findings) -> Iterator[Decision]:
    for hold in implied(findings, c.Hold):
        yield from (Decision(action="hold", arguments={"reason": reason}) for reason in hold.reasons)
    for referral in implied(findings, c.Refer):
        yield Decision(action="refer", arguments={"to": str(referral.to), "reason": referral.reason})
    denied = {reason for each in implied(findings, c.Denied) for reason in each.reasons}
    if implied(findings, c.Ask) and QUANTITY not in denied:
        yield Decision(action="query_buyer")
    limit = [deal.rules.limit, *(each.cents for each in implied(findings, c.Limit))][-1]
    if invoice.total > limit and not (deal.approved or implied(findings, c.Approved) or REFUSED in denied):
        yield Decision(action="refer", arguments={"to": str(deal.approver), "reason": APPROVAL})


def _payments(invoice: Invoice, findings: Findings, ledger: Ledger) -> list[Decision]:
    credits = [
        it.credit
        for it in implied(findings, c.UseCredit)
        if ledger.row("credit", it.credit["id"])["state"] == "Open"
    ]
    cents = (
        invoice.total
        - sum(it.cents for it in implied(findings, c.Deduct))
        - sum(it["amount"] for it in credits)
    )
    discount = sum(each.percent for each in implied(findings, c.Discount)) * invoice.goods
    return _to_the_cent("pay", 100 * cents - discount, credit="".join(map(str, credits)))


def _to_the_cent(action: str, hundredths: int, **others: str) -> list[Decision]:
    """A fraction of a cent may go either way."""
    amounts = {hundredths // 100, -(-hundredths // 100)}
    return [
        Decision(action=action, arguments={"amount": dollars(cents), **others}) for cents in sorted(amounts)
    ]
