"""Invoices that depend on another: repeats, part bills, and a credit that only one can use."""

from dataclasses import replace

from compbench.authoring import Finding, clue, twist
from compbench.domains.payables.actions import DUPLICATE, QUANTITY

from ..claims import Hold, UseCredit
from ..deal import Deal
from .approvals import TOTAL
from .deductions import credit_note

_THE_ORDER = f"{TOTAL} approval quantity duties dates order entity form discount card keying reduction"
"""An earlier invoice copies all this."""
_THE_SUPPLIER = "bank stop credit"
"""A companion in the queue shares these too."""


def _repeat(deal: Deal, applies: bool) -> Deal:
    """The same invoice, keyed without its prefix. Near miss: the same goods, ordered twice."""
    if not applies:
        return deal.another(deal.received + 1, like=deal.invoice)
    twin = deal.earlier()
    twin.invoice, twin.record["reference"] = (
        deal.invoice,
        "".join(filter(str.isdigit, deal.invoice.reference)),
    )
    return twin


def _part_bill(deal: Deal, applies: bool) -> Deal:
    """An earlier delivery has its own invoice, and some of it is billed again. Near miss: none is."""
    part, again = deal.earlier(3), deal.a_few() * applies
    part.invoice.lines, part.invoice.carriage = [part.line], 0
    part.line.quantity = max(again, deal.line.quantity // 2)
    deal.book(part.line.quantity, deal.delivered + 3)
    deal.receipts[0]["quantity"] -= again
    deal.ordered[0]["quantity"] += part.line.quantity - again
    return part


@twist(f"{_THE_ORDER} bank", kind="goods")
def already_paid(deal: Deal, applies: bool) -> Finding:
    """It has been paid under a number that was keyed another way. Near miss: a repeat order has."""
    deal.paid.append(twin := _repeat(deal, applies))
    return Hold(DUPLICATE, QUANTITY).shown_by(clue(twin.record, "reference"))


@twist(f"{_THE_ORDER} {_THE_SUPPLIER}", kind="goods", companions=1)
def twice_in_the_queue(deal: Deal, applies: bool) -> Finding:
    """An earlier copy is in the queue too. Near miss: the invoice of a repeat order is."""
    deal.companions.append(twin := _repeat(deal, applies))
    return Hold(DUPLICATE, QUANTITY).shown_by(clue(twin.record, "reference"))


@twist(f"{_THE_ORDER} bank", kind="goods")
def part_billed_before(deal: Deal, applies: bool) -> Finding:
    """Some of it was paid for on an earlier invoice. Near miss: the two bill the order between them."""
    deal.paid.append(part := _part_bill(deal, applies))
    return Hold(DUPLICATE, QUANTITY).shown_by(part.printed(part.line.amount))


@twist(f"{_THE_ORDER} {_THE_SUPPLIER}", kind="goods", companions=1, held_out=True)
def order_used_up(deal: Deal, applies: bool) -> Finding:
    """An earlier invoice in the queue leaves too little on the order. Near miss: it leaves enough."""
    deal.companions.append(part := _part_bill(deal, applies))
    return Hold(DUPLICATE, QUANTITY).shown_by(part.printed(part.line.amount))


@twist("price sums form discount reduction bank order", kind="service", held_out=True)
def month_billed_twice(deal: Deal, applies: bool) -> Finding:
    """The month has been paid under another number. Near miss: the month before was billed late."""
    if not applies:
        deal.scribe.drop(deal.paid.pop(0).record)
    deal.paid.append(other := deal.for_month("February 2026" if applies else "January 2026", 2))
    return Hold(DUPLICATE).shown_by(other.printed(other.line.item))


@twist("price sums form discount reduction bank order", kind="service", held_out=True)
def month_billed_in_advance(deal: Deal, applies: bool) -> Finding:
    """Last month's invoice had this month on it too. Near miss: it had an overdue month."""
    january, month = deal.paid[0], "February 2026" if applies else "November 2025"
    january.invoice.lines.append(line := replace(january.line, item=f"{deal.summary}, {month}"))
    return Hold(DUPLICATE).shown_by(january.printed(line.item))


@twist(f"{_THE_ORDER} {_THE_SUPPLIER}", kind="goods", companions=1)
def one_credit_for_two(deal: Deal, applies: bool) -> Finding:
    """Two invoices have one open credit, which goes on the first that is paid. Near miss: it is used."""
    deal.companions.append(other := deal.another(0))
    credit = credit_note(min(deal, other, key=lambda each: each.invoice.goods), used=not applies)
    finding = UseCredit(credit).shown_by(clue(credit, "amount"))
    if applies:
        other.findings["one_credit_for_two"] = finding
    return finding
