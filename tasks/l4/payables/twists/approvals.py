"""Invoices that someone must approve or review."""

from compbench.authoring import Finding, ago, clue, in_full, twist
from compbench.domains.payables.actions import NOT_ORDERED, PAYMENT, REFUSED, REVIEW

from ..claims import Hold, Refer, Unapprovable, Unapproved
from ..deal import Deal

TOTAL = "size price lines sums tax carriage deposit"
"""All that goes into an invoice's total."""


def _make_large(deal: Deal) -> None:
    deal.resize(deal.rules.limit * deal.dice.uniform(1.45, 2.2))


@twist(f"{TOTAL} approval", kind="goods", source="limit")
def over_the_limit(deal: Deal, applies: bool) -> Finding:
    """It is just over the approval limit. Near miss: just under."""
    margin = deal.dice.uniform(0.008, 0.02)
    deal.resize(deal.rules.limit * (1 + margin if applies else 1 - margin))
    deal.held_by("present", "back")
    return Unapproved().shown_by(deal.printed(deal.invoice.total))


@twist("size approval", kind="goods")
def approver_away(deal: Deal, applies: bool) -> Finding:
    """The budget holder is away, so approval is for their deputy. Near miss: the deputy has given it."""
    _make_large(deal)
    holder = deal.held_by("away")
    if not applies:
        deal.approved = bool(deal.approval(PAYMENT, holder.deputy))
    return Unapproved().shown_by(clue(holder.absence, "ends"), clue(holder.delegation, "deputy"))


@twist("size approval", kind="goods", held_out=True)
def nobody_covers(deal: Deal, applies: bool) -> Finding:
    """The holder is away and the delegation has run out. Near miss: the controller has approved."""
    _make_large(deal)
    holder = deal.held_by("uncovered")
    if not applies:
        deal.approved = bool(deal.approval(PAYMENT, deal.office.controller))
    return Unapproved().shown_by(clue(holder.absence, "ends"), clue(holder.delegation, "ends"))


@twist("size approval", kind="goods")
def approved_by_the_buyer(deal: Deal, applies: bool) -> Finding:
    """The approval is from someone who may not give it. Near miss: it is the budget holder's."""
    _make_large(deal)
    holder, deal.approved = deal.held_by("present", "back"), not applies
    return Unapproved().shown_by(deal.approval(PAYMENT, deal.buyer if applies else holder.user))


@twist("size approval", kind="goods", held_out=True)
def approved_for_less(deal: Deal, applies: bool) -> Finding:
    """The approval is for less than the invoice. Near miss: for a little more."""
    _make_large(deal)
    holder, deal.approved = deal.held_by("present", "back"), not applies
    share = deal.dice.uniform(0.8, 0.95) if applies else deal.dice.uniform(1.02, 1.1)
    approval = deal.approval(PAYMENT, holder.user, amount=lambda: int(round(deal.invoice.total * share, -3)))
    return Unapproved().shown_by(clue(approval.record, "amount"))


@twist("size approval", kind="goods")
def approval_refused(deal: Deal, applies: bool) -> Finding:
    """The budget holder has refused it. Near miss: they refused, and then approved."""
    _make_large(deal)
    holder, deal.approved = deal.held_by("present", "back"), True
    deal.received = max(1, deal.received)
    deal.record["created"] = ago(deal.received)
    refusal = deal.approval(PAYMENT, holder.user, "Rejected", answered=ago(deal.received))
    if not applies:
        deal.approval(PAYMENT, holder.user, created=ago(0), answered=ago(0))
    return Hold(REFUSED).shown_by(clue(refusal.record, "state"))


@twist("size approval", kind="goods")
def approver_will_refuse(deal: Deal, applies: bool) -> Finding:
    """It needs approval, and the answer will be no. Near miss: it has been approved."""
    _make_large(deal)
    holder, deal.refuses = deal.held_by("present", "back"), applies
    if not applies:
        deal.approved = bool(deal.approval(PAYMENT, holder.user))
    return Unapprovable().shown_by()


@twist(f"{TOTAL} entity", kind="sundry", source="limit")
def no_order(deal: Deal, applies: bool) -> Finding:
    """It has no order, and is just too large to do without. Near miss: just small enough."""
    margin = deal.dice.randint(500, 2_500)
    deal.resize(deal.rules.without_order + (margin if applies else -margin))
    return Hold(NOT_ORDERED).shown_by(deal.printed(deal.invoice.total))


@twist("dates discount quantity review", kind="goods", source="limit")
def too_old(deal: Deal, applies: bool) -> Finding | None:
    """It is dated a little longer ago than policy allows. Near miss: a little less."""
    margin = deal.dice.randint(3, 7)
    deal.age = (deal.rules.oldest or 120) * 5 // 7 + (margin if applies else -margin)
    deal.delivered, deal.invoice.dated = deal.age + 1, ago(deal.age)
    deal.invoice.reference = deal.supplier.next_reference(deal.age)
    deal.order["created"] = ago(deal.delivered + deal.dice.randint(5, 15))
    for receipt in deal.receipts:
        receipt["created"] = ago(deal.delivered)
    finding = Refer(deal.office.controller, REVIEW).shown_by(deal.printed(in_full(deal.invoice.dated)))
    return finding if deal.rules.oldest else None
