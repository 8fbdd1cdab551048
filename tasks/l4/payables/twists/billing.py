"""Invoices that are wrong on their face, or have nothing to stand on."""

from datetime import date

from compbench.authoring import Finding, clue, dollars, twist
from compbench.domains.payables.actions import ENTITY, INVALID, NOT_ORDERED, SUMS

from ..claims import AsPrinted, Hold
from ..deal import Deal


@twist("sums", kind="goods", source="limit")
def wrong_sum(deal: Deal, applies: bool) -> Finding:
    """A line or the total is too high by more than is let pass. Near miss: by less."""
    share = deal.dice.uniform(1.15, 1.5) if applies else deal.dice.uniform(0.6, 0.85)
    deal.dice.choice((deal.line, deal.invoice)).slip = int(round(deal.rules.rounding * share, -1))
    return Hold(SUMS).shown_by()


@twist("tax sums", kind="goods")
def wrong_tax_rate(deal: Deal, applies: bool) -> Finding:
    """It charges more tax than the order allows. Near miss: the order once had that rate by mistake."""
    wrong = deal.office.tax_rate + deal.dice.randint(1, 2) * bool(deal.order["tax"])
    if applies:
        deal.invoice.tax_rate = wrong
    else:
        deal.was(deal.order, "tax", str(wrong), deal.buyer, deal.delivered + 2)
    return Hold(SUMS).shown_by(deal.printed(f"{deal.invoice.tax_rate}%"))


@twist("entity", kind="goods")
def wrong_entity(deal: Deal, applies: bool) -> Finding:
    """It is made out to a sister company. Near miss: the order was moved to that company."""
    before = deal.order["entity"]
    deal.invoice.bill_to = next(entity for entity in deal.office.entities if entity != before)
    if not applies:
        deal.order["entity"] = deal.invoice.bill_to
        deal.was(deal.order, "entity", before, deal.buyer, deal.delivered + 2)
    return Hold(ENTITY).shown_by(deal.printed(deal.invoice.bill_to), clue(deal.order, "entity"))


@twist("form reduction")
def pro_forma(deal: Deal, applies: bool) -> Finding:
    """It is only a pro forma. Near miss: it replaces one."""
    if applies:
        deal.invoice.title = "invoice.pro_forma"
    deal.invoice.remarks.append(("invoice.not_final" if applies else "invoice.replaces_pro_forma", {}))
    return Hold(INVALID).shown_by(deal.printed(deal.supplier.says("invoice.pro_forma")))


@twist("order quantity", kind="goods", held_out=True)
def order_cancelled(deal: Deal, applies: bool) -> Finding:
    """The order was cancelled before the goods came. Near miss: and then opened again."""
    cancelled = deal.was(deal.order, "state", "Open", deal.buyer, deal.delivered + 4, after="Cancelled")
    if applies:
        deal.order["state"] = "Cancelled"
    else:
        deal.was(deal.order, "state", "Cancelled", deal.buyer, deal.delivered + 1, after="Open")
    return Hold(NOT_ORDERED).shown_by(clue(cancelled.record, "state"))


@twist("order", kind="service")
def contract_ended(deal: Deal, applies: bool) -> Finding:
    """It bills a month after the contract's end. Near miss: the contract's last month."""
    deal.contract["ends"] = date(2026, 1, 31) if applies else date(2026, 2, 28)
    return Hold(NOT_ORDERED).shown_by(clue(deal.contract, "ends"), deal.printed(deal.line.item))


def _miskeyed(cents: int) -> int:
    """Higher, as two swapped digits make it."""
    digits = str(cents)
    rising = [at for at in range(1, len(digits) - 1) if digits[at] < digits[at + 1]]
    if not rising:
        return cents + 900
    return int(digits[: rising[0]] + digits[rising[0] + 1] + digits[rising[0]] + digits[rising[0] + 2 :])


@twist("keying approval")
def miskeyed_amount(deal: Deal, applies: bool) -> Finding:
    """The amount was keyed too high. Near miss: someone has corrected it."""
    colleague = deal.dice.choice(deal.office.colleagues)
    if applies:
        deal.record["amount"] = lambda: _miskeyed(deal.invoice.total)
    else:
        deal.was(
            deal.record, "amount", lambda: dollars(_miskeyed(deal.invoice.total)), colleague, deal.received
        )
    return AsPrinted().shown_by()
