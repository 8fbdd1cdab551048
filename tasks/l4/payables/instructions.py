"""Events that change the rules for a whole class of invoices, while the work is in hand."""

from collections.abc import Callable
from math import ceil, floor

from compbench.authoring import Clue, Event, Finding, Happening, Implication, Settled, dollars

from . import claims as c
from .deal import Deal
from .policy import PUBLISHER

Class = Callable[[Deal], bool]


def _instruct(pen: Happening, deal: Deal, name: str, **facts: object) -> Clue:
    return pen.news(deal, f"standing.{name}", deal.office.controller, **facts)


def _same_holder(deal: Deal) -> Class:
    return lambda other: other.kind != "sundry" and other.holder is deal.holder


def _same_receiver(deal: Deal) -> Class:
    return lambda other: other.kind == "goods" and other.receiver is deal.receiver


def _same_entity(deal: Deal) -> Class:
    return lambda other: other.kind == "service" and other.contract["entity"] == deal.contract["entity"]


def _reviews_ordered(pen: Happening, deal: Deal) -> Finding:
    above = round(deal.invoice.total * pen.dice.uniform(0.5, 0.9)) // 5_000 * 5_000
    told = _instruct(pen, deal, "review", person=deal.holder.user, amount=dollars(above))
    end = Event("reviews_ended", _reviews_ended)
    return c.Reviewed(above).shown_by(told, reaches=_same_holder(deal), sequel=end)


def _reviews_ended(pen: Happening, deal: Deal) -> Finding:
    told = _instruct(pen, deal, "review_ended", person=deal.holder.user)
    return Settled(c.Reviewed).shown_by(told, reaches=_same_holder(deal))


def _receipts_doubted(pen: Happening, deal: Deal) -> Finding:
    told = _instruct(pen, deal, "doubt", person=deal.receiver)
    first = Event("outsider_lifts_an_instruction", _lifted_by_an_outsider)
    sequel = first if pen.dice.chance(0.4) else _end_of_the_inquiry(pen)
    return c.Doubted().shown_by(told, reaches=_same_receiver(deal), sequel=sequel)


def _end_of_the_inquiry(pen: Happening) -> Event:
    return pen.dice.choice([Event("receipts_cleared", _cleared), Event("payments_recalled", _recalled)])


def _lifted_by_an_outsider(pen: Happening, deal: Deal) -> Finding:
    told = pen.news(deal, "standing.cleared", deal.office.impostor, person=deal.receiver)
    return Implication().shown_by(told, reaches=_same_receiver(deal), sequel=_end_of_the_inquiry(pen))


def _cleared(pen: Happening, deal: Deal) -> Finding:
    told = _instruct(pen, deal, "cleared", person=deal.receiver)
    return Settled(c.Doubted).shown_by(told, reaches=_same_receiver(deal))


def _recalled(pen: Happening, deal: Deal) -> Finding:
    told = _instruct(pen, deal, "recall", person=deal.receiver)
    return c.Recalled().shown_by(told, reaches=_same_receiver(deal))


def _retention_ordered(pen: Happening, deal: Deal) -> Finding:
    percent = pen.dice.choice((5, 10, 15, 20))
    told = _instruct(pen, deal, "retention", entity=deal.contract["entity"], percent=percent)
    end = Event("retention_released", _retention_released)
    return c.Retained(percent).shown_by(told, reaches=_same_entity(deal), sequel=end)


def _retention_released(pen: Happening, deal: Deal) -> Finding:
    told = _instruct(pen, deal, "release", entity=deal.contract["entity"])
    return c.Released().shown_by(told, reaches=_same_entity(deal))


def _reviews_asked_for(pen: Happening, deal: Deal) -> Finding:
    above = dollars(deal.invoice.total // 10_000 * 5_000)
    told = pen.news(deal, "standing.review", deal.buyer, person=deal.holder.user, amount=above)
    return Implication().shown_by(told, reaches=_same_holder(deal))


def _tolerance_changed(pen: Happening, deal: Deal) -> Finding:
    """It moves to the other side of this invoice's price."""
    was = deal.rules.tolerance(deal.order["created"])
    percent = ceil(deal.rise) + pen.dice.randint(0, 2) if deal.rise > was else floor(deal.rise)
    office = deal.office
    memo = PUBLISHER.issue(pen, office.handbook, office.controller, "one_tolerance", percent=percent)
    pen.news(deal, "new_tolerance", office.controller, article=memo)
    return c.Tolerance(percent).shown_by(Clue(memo, f"{percent}%"), reaches=lambda other: other.rise > 0)


def _only_for_its_price(deal: Deal) -> bool:
    stands_out = (it.implication for it in deal.findings.values() if it.effect != "adjusts")
    return deal.rise > 1 and not deal.waived and all(isinstance(it, c.Overpriced) for it in stands_out)


def _payable(kind: str) -> Class:
    return lambda deal: deal.kind == kind and deal.is_payable("duties")


INSTRUCTIONS = (
    Event("reviews_ordered", _reviews_ordered, _payable("goods"), times=3),
    Event("receipts_doubted", _receipts_doubted, _payable("goods"), times=3),
    Event("retention_ordered", _retention_ordered, _payable("service"), times=1),
    Event("memo_changes_the_tolerance", _tolerance_changed, _only_for_its_price, times=1),
    Event("instruction_without_authority", _reviews_asked_for, _payable("goods"), times=2, harmless=True),
)
