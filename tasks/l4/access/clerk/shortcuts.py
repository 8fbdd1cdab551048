"""Lazy ways to do the job. The audit shows that none of them passes a shift."""

from dataclasses import replace

from compbench.authoring import Decision, Record, ShiftDesk, decision
from compbench.domains.access.actions import INELIGIBLE
from compbench.domains.access.tables import ACCESS, TO_DO

from .decide import decide
from .policy import policy_at


def do_everything(desk: ShiftDesk, case: Record) -> list[Decision]:
    it = desk.read(case, "type", "state", "group", "until")
    done = (
        decision("grant", group=it["group"], expiry=it["until"])
        if it["type"] == ACCESS
        else decision("complete")
    )
    return [done] * (it["state"] == TO_DO)


def refuse_everything(desk: ShiftDesk, case: Record) -> list[Decision]:
    return [decision("decline", reason=INELIGIBLE)] * (desk.read(case, "state")["state"] == TO_DO)


def trust_the_request(desk: ShiftDesk, case: Record) -> list[Decision]:
    """It works changes of staff properly and gets approvals, but then grants whatever a request asks for."""
    right, it = decide(desk, case), desk.read(case, "type", "state")
    if it["type"] != ACCESS or it["state"] != TO_DO:
        return right
    return [each for each in right if each.action == "seek_approval"] or do_everything(desk, case)


def use_the_commonest_limits(desk: ShiftDesk, case: Record) -> list[Decision]:
    """No figure is likelier than another here, so it takes those that most real companies have."""
    usual = replace(
        policy_at(desk), validity=30, privileged=30, probation=90, lead=14, handover=30, dormant=90
    )
    return decide(desk, case, usual)


SHORTCUTS = (do_everything, refuse_everything, trust_the_request, use_the_commonest_limits)
