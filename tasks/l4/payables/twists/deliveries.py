"""Goods that did not come, or did not stay."""

from compbench.authoring import Finding, ago, clue, twist
from compbench.domains.payables.actions import NOT_ORDERED, QUANTITY, REVIEW

from ..claims import Ask, AskInVain, Hold, Refer
from ..deal import Deal
from ..papers import Line


@twist("quantity", kind="goods")
def short_delivery(deal: Deal, applies: bool) -> Finding:
    """Less came than is billed. Near miss: the rest came later."""
    deal.missing = deal.a_few()
    deal.receipts[0]["quantity"] -= deal.missing
    if not applies:
        deal.book(deal.missing, deal.dice.randint(1, deal.delivered - 1))
    return Hold(QUANTITY).shown_by(clue(deal.receipts[0], "quantity"))


@twist("quantity", kind="goods")
def goods_returned(deal: Deal, applies: bool) -> Finding:
    """Some went back. Near miss: they were replaced."""
    deal.missing = deal.a_few()
    returned = deal.book(deal.missing, deal.delivered - 1, "Return")
    if not applies:
        deal.book(deal.missing, deal.dice.randint(0, deal.delivered - 2))
    return Hold(QUANTITY).shown_by(clue(returned, "type"))


@twist("quantity order", kind="goods", held_out=True)
def more_than_ordered(deal: Deal, applies: bool) -> Finding:
    """More came, and is billed, than was ordered. Near miss: more came, and only the order is billed."""
    surplus = deal.a_few()
    deal.ordered[0]["quantity"] -= surplus * applies
    deal.receipts[0]["quantity"] += surplus * (not applies)
    return Hold(QUANTITY).shown_by(clue(deal.ordered[0], "quantity"))


@twist("lines quantity order", kind="goods")
def item_not_ordered(deal: Deal, applies: bool) -> Finding:
    """It bills something that is not on the order. Near miss: as a free sample."""
    billed = {line.item for line in deal.invoice.lines}
    item, unit, price, _ = deal.dice.choice(
        [it for it in deal.supplier.trade["items"] if it[0] not in billed]
    )
    deal.invoice.lines.append(Line(item, unit, deal.dice.randint(1, 2), 100 * price * applies))
    return Hold(NOT_ORDERED, QUANTITY).shown_by(deal.printed(item))


@twist("quantity stop", kind="goods")
def damage_noted(deal: Deal, applies: bool) -> Finding:
    """A note on the order says that some are unusable. Near miss: a later note says that all is well."""
    note = deal.note(deal.order, "damaged", deal.receiver, deal.delivered - 1, count=deal.a_few())
    if not applies:
        deal.note(deal.order, "put_right", deal.receiver, deal.dice.randint(0, deal.delivered - 2))
    return Hold(QUANTITY).shown_by(note)


def _leave_unbooked(deal: Deal, applies: bool) -> None:
    for receipt in deal.receipts:
        if applies:
            deal.scribe.drop(receipt)
        else:
            receipt["created"] = ago(0)


@twist("quantity duties", kind="goods")
def receipt_not_booked(deal: Deal, applies: bool) -> Finding:
    """The goods came, and nobody booked them in. Near miss: they were booked this morning."""
    _leave_unbooked(deal, applies)
    return Ask().shown_by(clue(deal.ordered[0], "item"))


@twist("quantity duties", kind="goods", held_out=True)
def never_delivered(deal: Deal, applies: bool) -> Finding:
    """Nothing is booked, and the buyer will say that nothing came. Near miss: booked this morning."""
    _leave_unbooked(deal, applies)
    deal.never_came = applies
    return AskInVain().shown_by(clue(deal.ordered[0], "item"))


@twist("duties review", kind="goods")
def booked_by_the_buyer(deal: Deal, applies: bool) -> Finding | None:
    """The buyer booked in their own order. Near miss: another buyer did."""
    others = [buyer for buyer in deal.office.buyers if buyer is not deal.buyer]
    deal.receipts[0]["booked_by"] = deal.buyer if applies else deal.dice.choice(others)
    finding = Refer(deal.office.controller, REVIEW).shown_by(clue(deal.receipts[0], "booked_by"))
    return finding if deal.rules.separate_duties else None
