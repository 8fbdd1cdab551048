"""What to do with a case. On the direct desk this is the expectation, and on the others the oracle."""

from compbench.authoring import Decision, Record, ShiftDesk, decision
from compbench.domains.access.tables import ACCESS, COMPLETED, DEFERRED, GRANTED, TO_DO

from .changes import Change
from .evidence import Evidence
from .policy import Policy, policy_at
from .requests import Request, corrections

_BEST_FIRST = ("decline", "defer", "seek_approval")


def decide(desk: ShiftDesk, case: Record, policy: Policy | None = None) -> list[Decision]:
    case, policy = desk.read(case, "type", "state", "person", "assigned_to"), policy or policy_at(desk)
    if case["assigned_to"] != desk.clerk or case["state"] not in (TO_DO, DEFERRED, GRANTED, COMPLETED):
        return []
    if case["state"] == GRANTED:
        return corrections(Evidence(desk, policy, case))
    if case["state"] == COMPLETED:
        return Change(desk, policy, case).corrections()
    file = Request(desk, policy, case) if case["type"] == ACCESS else Change(desk, policy, case)
    grounds = sorted(file.grounds(), key=lambda it: _BEST_FIRST.index(it.decision.action))
    if case["state"] == DEFERRED:
        waits = [it.why for it in grounds if it.decision.action == "defer"]
        desk.conclude(
            f"{case} must go on waiting. {waits[0]}" if waits else f"{case} has nothing to wait for."
        )
        return [] if waits else [decision("resume")]
    for ground in grounds:
        desk.conclude(ground.why)
    return list({str(it.decision): it.decision for it in grounds}.values()) or file.work()
