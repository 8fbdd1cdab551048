"""The independent check: the right decisions, straight from what was planted, with no paper or mail read."""

from collections.abc import Sequence

from compbench.authoring import Decision, Finding, Ledger

from ..change import Change
from ..request import Request
from .changes import check_change
from .requests import check_request


def check(file: Request | Change, findings: Sequence[Finding], ledger: Ledger) -> list[Decision]:
    case = ledger.row("access_request", file.record["id"])
    if case["assigned_to"] != file.office.clerk["id"]:
        return []
    if isinstance(file, Request):
        return check_request(file, case, findings, ledger)
    return check_change(file, case, findings, ledger)
