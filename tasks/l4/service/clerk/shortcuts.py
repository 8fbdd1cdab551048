"""Lazy ways to do the job. The audit shows that none of them passes a shift."""

from dataclasses import replace
from decimal import Decimal

from compbench.authoring import Decision, Record, ShiftDesk, decision
from compbench.domains.support import calls as c
from compbench.domains.support.decisions import BOOKED_WORK, WITHDRAWN

from .decide import decide
from .reading import policy_at


def _is_to_do(desk: ShiftDesk, case: Record) -> bool:
    return desk.read(case, "state")["state"] == c.TO_DO


def resolve_everything(desk: ShiftDesk, case: Record) -> list[Decision]:
    return [decision("resolve", resolution=BOOKED_WORK)] * _is_to_do(desk, case)


def turn_everything_down(desk: ShiftDesk, case: Record) -> list[Decision]:
    return [decision("turn_down", reason=WITHDRAWN)] * _is_to_do(desk, case)


def trust_the_request(desk: ShiftDesk, case: Record) -> list[Decision]:
    """It knows the job, but takes the caller's word for where a fault lies and which device is meant."""
    right, call = decide(desk, case), desk.read(case, "state", "category", "item", "device")
    if call["state"] == c.TO_DO and call["category"] in c.FAULTS:
        owner = desk.read(Record("equipment", call["item"]), "group")["group"]
        return [decision("assign_to_group", group=owner)]
    if call["state"] == c.TO_DO and call["category"] == c.BROKEN:
        is_booked = any(job["booked_by"] == desk.clerk for job in desk.related(call, "job", "booked_by"))
        return (
            resolve_everything(desk, case)
            if is_booked
            else [decision("send_for_repair", device=call["device"])]
        )
    return right


def use_the_commonest_limits(desk: ShiftDesk, case: Record) -> list[Decision]:
    """Every figure is as likely as its neighbours, so it takes the middle ones."""
    usual = replace(policy_at(desk), limit=Decimal(700), crowd=6, suspect=7, notice=7, one_each=True)
    return decide(desk, case, replace(usual, precedent=90, repairs=4, batch=5))


SHORTCUTS = (resolve_everything, turn_everything_down, trust_the_request, use_the_commonest_limits)
