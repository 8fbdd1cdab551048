"""What buyers and approvers say when they are asked. They answer a needless question too."""

from compbench.authoring import Decision, Drafted, Finding, Happening, Settled, clue
from compbench.domains.payables.actions import APPROVAL, QUANTITY, REFUSED
from compbench.domains.payables.tables import TO_DO
from compbench.domains.workplace.answering import record_answer, return_unanswered

from . import claims as c
from .deal import Deal


def is_question(decision: Decision) -> bool:
    return decision.action == "query_buyer" or decision.arguments.get("reason") == APPROVAL


def answer(pen: Happening, deal: Deal, question: Decision) -> Finding | None:
    world = pen.scribe.world
    asked = pen.scribe.existing("user", world.get("invoice", deal.record["id"])["sent_to"])
    pen.scribe.change(deal.record, asked, state=TO_DO, reason=None, sent_to=None)
    return (
        _from_the_buyer(pen, deal)
        if question.action == "query_buyer"
        else _from_an_approver(pen, deal, asked)
    )


def _from_the_buyer(pen: Happening, deal: Deal) -> Finding | None:
    if deal.never_came:
        return c.Denied(QUANTITY).shown_by(pen.news(deal, "never_came", deal.buyer))
    if pen.scribe.world.store.having("receipt", order=deal.order["id"]):
        pen.news(deal, "nothing_to_add", deal.buyer)
        return None
    receipts = [deal.book(it["quantity"], 0, line=at, pen=pen) for at, it in enumerate(deal.ordered)]
    return Settled(c.Ask).shown_by(pen.news(deal, "booked_in", deal.buyer), clue(receipts[0], "quantity"))


def _from_an_approver(pen: Happening, deal: Deal, approver: Drafted) -> Finding | None:
    office = deal.office
    if any(it.is_away and it.user["id"] == approver["id"] for it in office.holders):
        return_unanswered(pen, deal, approver)
        return None
    may = approver["id"] in (deal.approver["id"], office.controller["id"])
    refuses = may and deal.refuses
    record_answer(pen, deal, approver, refuses)
    told = pen.news(deal, "refused" if refuses else "approved", approver)
    return (c.Denied(REFUSED) if refuses else c.Approved()).shown_by(told) if may else None
