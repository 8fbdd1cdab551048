"""What callers and approvers say when they are asked. They answer a needless question too."""

from compbench.authoring import Decision, Drafted, Finding, Happening, implied
from compbench.domains.support.calls import TO_DO
from compbench.domains.support.decisions import REFUSED
from compbench.domains.workplace.answering import record_answer, return_unanswered

from . import implications as i
from .call import Call
from .equipment import Request


def is_question(decision: Decision) -> bool:
    return decision.action in ("ask_caller", "ask_approver")


def answer(pen: Happening, call: Call, question: Decision) -> Finding | None:
    asked = pen.scribe.existing("user", pen.scribe.world.get("call", call.record["id"])["sent_to"])
    pen.scribe.change(call.record, asked, state=TO_DO, outcome=None, sent_to=None)
    return (
        _from_the_caller(pen, call)
        if question.action == "ask_caller"
        else _from_an_approver(pen, call, asked)
    )


def _from_the_caller(pen: Happening, call: Call) -> Finding | None:
    for doubt in implied(call.findings.values(), i.WhichComputer):
        why = pen.voice.say("why.two_computers")
        told = pen.news(call, "using", call.caller, tag=doubt.computer, why=why)
        return i.Named(doubt.outage).shown_by(told)
    pen.news(call, "nothing_to_add", call.caller)
    return None


def _from_an_approver(pen: Happening, call: Call, approver: Drafted) -> Finding | None:
    office = call.office
    if any(it.is_away and it.user["id"] == approver["id"] for it in office.managers):
        return_unanswered(pen, call, approver)
        return None
    if not (isinstance(call, Request) and approver["id"] in (call.approver["id"], office.manager["id"])):
        record_answer(pen, call, approver, refuses=False)
        pen.news(call, "approved", approver)
        return None
    record_answer(pen, call, approver, call.refuses)
    if call.refuses:
        return i.TurnDown(REFUSED).shown_by(pen.news(call, "refused", approver))
    meaning = "approved_instead" if call.alternative else "approved"
    return i.Approved(call.alternative).shown_by(pen.news(call, meaning, approver, model=call.alternative))
