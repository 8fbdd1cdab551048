"""What to do with a call. On the direct desk this is the expectation, and on the others the oracle."""

from compbench.authoring import Decision, Record, ShiftDesk
from compbench.domains.support import calls as c
from compbench.domains.support.decisions import CLEARED, WITHDRAWN

from . import calendar
from .breakages import needs_of_a_breakage
from .diagnosis import diagnose, diverted
from .docket import Docket
from .leavers import needs_of_a_leaver
from .reading import Policy, policy_at
from .requests import needs_of_a_request
from .work_orders import WorkOrders, recalls

_NEEDS = {c.BROKEN: needs_of_a_breakage, c.LEAVER: needs_of_a_leaver, c.REQUEST: needs_of_a_request}


def decide(desk: ShiftDesk, case: Record, policy: Policy | None = None) -> list[Decision]:
    it = Docket(desk, policy or policy_at(desk), case)
    if it.call["assigned_to"] != desk.clerk:
        return []
    return [*recalls(it), *(_to_do(it) if it.call["state"] == c.TO_DO else _looking_back(it))]


def _to_do(it: Docket) -> list[Decision]:
    found = _by_the_standards(it)
    told = it.told("withdrawn", "reinstated", case=it.call.name)
    if [meaning for meaning, _ in told][-1:] != ["withdrawn"]:
        return found
    others = [each for each in found if each.action == "turn_down"]
    return [it.conclude("The caller has withdrawn it.", "turn_down", reason=WITHDRAWN), *others]


def _by_the_standards(it: Docket) -> list[Decision]:
    if (category := it.call["category"]) in c.FAULTS:
        return [diverted(it, diagnose(it))]
    if category == c.MAINTENANCE:
        return [calendar.book(it)]
    orders = WorkOrders(it)
    return orders.decisions(_NEEDS[category](it, orders))


def _looking_back(it: Docket) -> list[Decision]:
    call = it.call
    progress = it.desk.read(Record("trouble", call["problem"]), "state")["state"] if call["problem"] else ""
    if (call["state"], progress) == (c.LINKED, c.FIXED):
        return [it.conclude(f"{call['problem']} is fixed.", "resolve", resolution=CLEARED)]
    if (call["state"], progress) == (c.RESOLVED, c.OPEN):
        return [it.conclude(f"{call['problem']} is open again.", "reopen")]
    if why := _overtaken(it):
        return [it.conclude(why, "reopen")]
    it.desk.conclude(f"{call} needs nothing else.")
    return []


def _overtaken(it: Docket) -> str:
    """Why the decision on it no longer stands, if it does not."""
    state, group = it.call["state"], it.call["group"]
    if state == c.ASSIGNED and group in it.standing.diversions:
        return f"The calls of {group} are diverted." * (diagnose(it).arguments.get("group") == group)
    if state == c.SCHEDULED:
        return calendar.why_displaced(it)
    if state == c.ON_HOLD:
        model, orders = it.desk.read(it.call, "model")["model"], WorkOrders(it)
        lacking = orders.lacking(_NEEDS[it.call["category"]](it, orders))
        return f"It need not wait for the {model}." * (model not in lacking)
    return ""
