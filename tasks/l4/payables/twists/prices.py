"""Prices that differ from the order's or the contract's."""

from datetime import date
from fractions import Fraction

from compbench.authoring import Clue, Finding, ago, clue, in_full, twist
from compbench.domains.payables.actions import PRICE, WAIVER

from ..claims import Hold, Overpriced
from ..deal import Deal


def _raise_price(deal: Deal, percent: float) -> tuple[Clue, Clue]:
    """Never by a whole percentage, so that no case turns on the rounding of a cent."""
    deal.line.price = round(deal.line.price * (1 + percent / 100))
    deal.rise = 100 * (Fraction(deal.line.price, deal.ordered[0]["price"]) - 1)
    return deal.printed(deal.line.price), clue(deal.ordered[0], "price")


def _raise_well_past_tolerance(deal: Deal) -> tuple[Clue, Clue]:
    return _raise_price(
        deal, max(deal.rules.tolerances) + deal.dice.randint(2, 4) + deal.dice.uniform(0.3, 0.7)
    )


@twist("price", kind="goods", source="limit")
def price_rise(deal: Deal, applies: bool) -> Finding:
    """A price is just past the tolerance. Near miss: just within it."""
    margin, tolerance = deal.dice.uniform(0.3, 0.7), deal.rules.tolerance(deal.order["created"])
    return Overpriced(PRICE).shown_by(
        *_raise_price(deal, tolerance + margin if applies else tolerance - margin)
    )


@twist("price dates", kind="goods", source="limit")
def tolerance_by_order_date(deal: Deal, applies: bool) -> Finding:
    """A price is between the two tolerances, and its order has the stricter. Near miss: the looser."""
    before, since = deal.rules.tolerances
    days = deal.dice.randint(1, 4)
    deal.order["created"] = ago(deal.rules.changed + (days if (before < since) == applies else -days))
    return Overpriced(PRICE).shown_by(
        *_raise_price(deal, (before + since) // 2 + 0.5), clue(deal.order, "created")
    )


@twist("price", kind="goods")
def waiver_by_the_wrong_person(deal: Deal, applies: bool) -> Finding:
    """The buyer has accepted a higher price. Near miss: the budget holder has."""
    waiver, deal.waived = deal.approval(WAIVER, deal.buyer if applies else deal.approver), not applies
    return Overpriced(PRICE).shown_by(*_raise_well_past_tolerance(deal), waiver)


@twist("price approval", kind="goods", held_out=True)
def waiver_by_a_lapsed_deputy(deal: Deal, applies: bool) -> Finding:
    """A deputy accepted a higher price after their time had run out. Near miss: within it."""
    holder = deal.held_by("back" if applies else "away")
    waiver, deal.waived = deal.approval(WAIVER, holder.deputy), not applies
    return Overpriced(PRICE).shown_by(
        *_raise_well_past_tolerance(deal), waiver, clue(holder.delegation, "ends")
    )


@twist("price quantity", kind="goods")
def pack_size(deal: Deal, applies: bool) -> Finding:
    """It bills smaller packs at the larger one's price. Near miss: half packs, at half the price."""
    line, pack = deal.line, deal.dice.choice((12, 20, 24))
    line.price += line.price % 2
    deal.ordered[0].update(unit=f"case of {pack}", price=line.price)
    deal.receipts[0]["unit"] = f"case of {pack}"
    line.unit = f"case of {pack * 5 // 6 if applies else pack // 2}"
    if not applies:
        line.quantity, line.price = 2 * line.quantity, line.price // 2
    return Hold(PRICE).shown_by(deal.printed(line.unit), clue(deal.ordered[0], "unit"))


@twist("price", kind="service")
def fee_raised_early(deal: Deal, applies: bool) -> Finding:
    """It bills a rise that the contract allows only later. Near miss: the rise has begun."""
    percent, start = deal.dice.choice((2, 4, 6)), date(2026, deal.dice.choice((3, 4)) if applies else 2, 1)
    deal.line.price += deal.line.price * percent // 100
    clause = deal.clause("Review of charges", "uplift", percent=percent, day=in_full(start))
    return Hold(PRICE).shown_by(clause, deal.printed(deal.line.price))
