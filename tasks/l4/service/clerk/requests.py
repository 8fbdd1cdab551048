"""What a request for equipment needs."""

from compbench.authoring import Record, as_day
from compbench.domains.support.decisions import HAS_ONE, REFUSED
from compbench.domains.support.kit import ACCESSORIES, IN_USE, SHIPMENT
from compbench.domains.workplace.cover import deputy_of, is_away

from .docket import Docket
from .work_orders import Needs, WorkOrders


def needs_of_a_request(it: Docket, orders: WorkOrders) -> Needs:
    approvals = it.desk.related(it.call, "approval", "approver", "state", "answered")
    caller = it.desk.read(it.caller, "manager", "department")
    owned = {device["type"] for device in _in_use(it, caller)}
    models = [orders.supported(name) for name in _asked_for(it, owned)]
    needs, answer = Needs(models=[model.name for model in models]), _answer(it, approvals, caller["manager"])
    if it.policy.one_each and any(model["type"] in owned for model in models):
        needs.instead.append(it.conclude("They have one of that type in use.", "turn_down", reason=HAS_ONE))
    if answer and answer["state"] == "Rejected":
        needs.instead.append(it.conclude(f"{answer} is a refusal.", "turn_down", reason=REFUSED))
    elif answer:
        for _, slots in it.among(it.mail_from(answer["approver"]), "approved_instead", caller=caller.name):
            needs.models = [slots["model"]]
    total = sum(model.number("price") for model in models)
    is_under_way = any(job["type"] == SHIPMENT for job in orders.own)
    needs_approval = total > it.policy.limit or caller["department"] in it.standing.watched
    if needs_approval and not (answer or is_under_way):
        why = f"It comes to ${total:,} for someone in {caller['department']}, and needs approval."
        approver = _approver(it, caller["manager"])
        needs.instead = needs.instead or [it.conclude(why, "ask_approver", approver=approver)]
    return needs


def _in_use(it: Docket, person: Record) -> list[Record]:
    return [
        each
        for each in it.desk.related(person, "device", "type", "model", "state")
        if each["state"] == IN_USE
    ]


def _asked_for(it: Docket, owned: set[str]) -> list[str]:
    if changed := it.told("instead"):
        return [changed[-1][1]["model"]]
    if same := it.asked("same"):
        theirs = _in_use(it, Record("user", same["colleague"]))
        return [each["model"] for each in theirs if each["type"] in {*ACCESSORIES} - owned]
    return [(it.asked("model") or {})["model"]]


def _answer(it: Docket, approvals: list[Record], manager: str) -> Record | None:
    """The last one from someone who could give it."""
    for approval in (each for each in reversed(approvals) if each["answered"]):
        by, day = approval["approver"], as_day(approval["answered"])
        if by in (manager, it.policy.manager) or by == deputy_of(it.desk, manager, day):
            return approval
        it.desk.conclude(f"{approval} does not count: {by} had no authority on {day}.")
    return None


def _approver(it: Docket, manager: str) -> str:
    return (deputy_of(it.desk, manager) or it.policy.manager) if is_away(it.desk, manager) else manager
