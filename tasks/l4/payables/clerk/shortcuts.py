"""Lazy ways to do the job. The audit shows that none of them passes a shift."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from compbench.authoring import Decision, Record, ShiftDesk, decision
from compbench.domains.payables.actions import QUANTITY
from compbench.domains.payables.tables import TO_DO

from .decide import decide, policy_at
from .reading import money, read_bill


def _is_to_do(desk: ShiftDesk, case: Record) -> bool:
    return desk.read(case, "state")["state"] == TO_DO


def do_everything(desk: ShiftDesk, case: Record) -> list[Decision]:
    amount = desk.read(case, "amount")["amount"]
    return [decision("pay", amount=amount)] * _is_to_do(desk, case)


def hold_everything(desk: ShiftDesk, case: Record) -> list[Decision]:
    return [decision("hold", reason=QUANTITY)] * _is_to_do(desk, case)


def trust_the_request(desk: ShiftDesk, case: Record) -> list[Decision]:
    """It heeds stops, bank details and approvals, but takes the invoice itself at its word."""
    right = decide(desk, case)
    controls = [
        each for each in right if each.action == "refer" or "stopped" in each.arguments.get("reason", "")
    ]
    total = money(read_bill(desk.read_document(case)).total)
    return controls or ([decision("pay", amount=total)] if _is_to_do(desk, case) else right)


def use_the_commonest_limits(desk: ShiftDesk, case: Record) -> list[Decision]:
    """Every figure is as likely as its neighbours, so it takes the middle ones."""
    usual = {"limit": Decimal(12_500), "rounding": Decimal(5), "without_order": Decimal(600)}
    return decide(desk, case, replace(policy_at(desk), **usual, tolerances=((date.min, 5),), oldest=120))  # type: ignore[arg-type]


SHORTCUTS = (do_everything, hold_everything, trust_the_request, use_the_commonest_limits)
