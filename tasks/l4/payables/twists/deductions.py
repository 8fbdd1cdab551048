"""Invoices on which less is due than they ask."""

from compbench.authoring import TODAY, Clue, Drafted, Finding, ago, clue, dollars, twist
from compbench.domains.payables.actions import CARRIAGE

from ..claims import Deduct, Discount, Hold, UseCredit
from ..deal import Deal


def _discount(deal: Deal, applies: bool) -> dict[str, int]:
    age, windows = (TODAY - deal.invoice.dated).days, (2, 3, 5, 7, 10, 14, 15, 20)
    days = min(it for it in windows if it > age) if applies else max(it for it in windows if it < age)
    return {"percent": deal.dice.randint(1, 4), "days": days}


@twist("discount")
def early_payment_discount(deal: Deal, applies: bool) -> Finding | None:
    """The small print offers a discount that can still be had. Near miss: the days have run out."""
    terms = _discount(deal, applies)
    deal.invoice.terms = ("invoice.discount", terms)
    offer = deal.printed(deal.supplier.says("invoice.discount", **terms))
    return Discount(terms["percent"]).shown_by(offer) if deal.rules.take_discounts else None


@twist("discount", kind="goods", held_out=True)
def discount_in_the_contract(deal: Deal, applies: bool) -> Finding | None:
    """The contract gives a discount that the invoice does not mention. Near miss: the days have run out."""
    terms = _discount(deal, applies)
    clause = deal.clause("Payment", "discount", **terms)
    return Discount(terms["percent"]).shown_by(clause) if deal.rules.take_discounts else None


def _carriage(deal: Deal, *clues: Clue) -> Finding:
    deal.invoice.carriage = deal.invoice.usual_carriage
    claim = Deduct(deal.invoice.carriage) if deal.rules.deduct_carriage else Hold(CARRIAGE)
    return claim.shown_by(deal.printed(deal.invoice.carriage), *clues)


@twist("carriage", kind="goods")
def carriage_included(deal: Deal, applies: bool) -> Finding:
    """It adds carriage to prices that include it. Near miss: the order allows it."""
    deal.order["carriage"] = "Included" if applies else "Extra"
    return _carriage(deal, clue(deal.order, "carriage"))


@twist("carriage", kind="goods")
def carriage_free_by_contract(deal: Deal, applies: bool) -> Finding:
    """The contract makes carriage free on an order of this size. Near miss: the order is too small."""
    deal.order["carriage"] = "As in the contract"
    threshold = max(5_000, (deal.ordered_value // 5_000 + (-1 if applies else 2)) * 5_000)
    return _carriage(deal, deal.clause("Delivery", "free_carriage", amount=dollars(threshold)))


@twist("deposit", kind="goods", held_out=True)
def deposit_not_deducted(deal: Deal, applies: bool) -> Finding:
    """A deposit was paid, and the invoice ignores it. Near miss: it takes it off."""
    deposit = deal.order["deposit"] = deal.invoice.goods * deal.dice.choice((10, 15, 20)) // 10_000 * 100
    deal.invoice.deposit = 0 if applies else deposit
    return Deduct(deposit).shown_by(clue(deal.order, "deposit"))


def credit_note(deal: Deal, used: bool) -> Drafted:
    """Either way the supplier has an earlier invoice, on which it might have been used."""
    if not deal.paid:
        deal.paid.append(deal.another(deal.dice.randint(20, 40)))
    earlier, summary = deal.paid[-1], deal.office.pen.voice.say("credit")
    amount = round(min(deal.invoice.goods, earlier.invoice.goods) * deal.dice.uniform(0.05, 0.2))
    credit = deal.scribe.add("credit", supplier=deal.supplier.record, amount=amount, summary=summary)
    credit["created"] = ago(earlier.received + 3 if used else deal.dice.randint(3, 12))
    if used:
        credit.update(state="Used", invoice=earlier.record)
        earlier.credit = credit
    return credit


@twist("credit")
def open_credit(deal: Deal, applies: bool) -> Finding:
    """The supplier has a credit note open. Near miss: it has been used."""
    credit = credit_note(deal, used=not applies)
    return UseCredit(credit).shown_by(clue(credit, "amount"))


@twist("reduction", source="mail")
def agreed_reduction(deal: Deal, applies: bool) -> Finding:
    """The supplier has agreed by mail to take less. Near miss: they were asked, and refused."""
    cents = max(1, round(deal.invoice.goods * deal.dice.uniform(0.03, 0.1) / 500)) * 500
    asked = deal.mail("reduction_asked", deal.buyer, amount=dollars(cents))
    meaning = "reduction_agreed" if applies else "reduction_refused"
    return Deduct(cents).shown_by(deal.reply(asked, meaning, deal.supplier.sender, amount=dollars(cents)))
