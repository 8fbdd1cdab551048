"""What a broken device needs, and what else its batch does."""

from compbench.authoring import TODAY, Record, as_day
from compbench.domains.support import kit

from ..wording import WORDS
from .docket import Docket
from .work_orders import DEVICE, Needs, WorkOrders


def needs_of_a_breakage(it: Docket, orders: WorkOrders) -> Needs:
    desk, described = it.desk, (it.asked("broken") or {})["type"]
    theirs = desk.related(it.caller, "device", *DEVICE)
    (own,) = (each for each in theirs if (each["type"].lower(), each["state"]) == (described, kit.IN_USE))
    is_held = orders.is_held(it.caller.name)
    device = desk.read(own, *DEVICE, "warranty_end", "batch")
    batch = Record("batch", device["batch"])
    jobs = desk.related(batch, "job", "type", "device", "state")
    repairs = [job for job in jobs if job["type"] == kit.REPAIR and job["state"] != kit.CANCELLED]
    qualifies, unsafe = _qualifies(it, device, batch, repairs), _unsafe(it, batch)
    away, needs = {job["device"] for job in repairs if job["state"] == kit.BOOKED}, Needs()
    first = [device.name]
    if device.name not in away:
        needs.fates[device.name] = fate = orders.fate(device, is_held, qualifies)
        desk.conclude(f"The caller's {described} is {device}, and its work order is: {fate}.")
        if fate != kit.REPAIR:
            needs.models, first = [orders.supported(device["model"]).name], []
    # A hold may come after others of the batch have been sent, and before the caller's own.
    if not (first or any(job["type"] == kit.REPAIR for job in orders.own)):
        return needs
    going = _to_send(it, orders, batch, {*away, device.name}, unsafe) if unsafe else []
    if _condemns(it, orders, repairs, [*first, *going]):
        going = _to_send(it, orders, batch, {*away, device.name})
    needs.fates |= dict.fromkeys(going, kit.REPAIR)
    return needs


def _qualifies(it: Docket, device: Record, batch: Record, repairs: list[Record]) -> bool:
    terms = it.desk.read_document(batch)
    agreed = WORDS.read("clause.extended", terms) or WORDS.read("clause.shortened", terms)
    is_covered = as_day(agreed["day"] if agreed else device["warranty_end"]) >= TODAY
    if it.told("accident"):
        is_covered = is_covered and WORDS.says("clause.accidents", *terms)
    done = sum((job["device"], job["state"]) == (device.name, kit.DONE) for job in repairs)
    it.desk.conclude(f"{device} is {'covered' if is_covered else 'not covered'}, and has had {done} repairs.")
    return is_covered and not (it.policy.repairs and done >= it.policy.repairs)


def _unsafe(it: Docket, batch: Record) -> tuple[int, int] | None:
    """The first and last serial numbers of a safety notice that stands."""
    notices = it.among(it.desk.search_mail(batch.name), "notice", "notice_withdrawn", batch=batch.name)
    return next(((int(its["low"]), int(its["high"])) for name, its in notices[-1:] if name == "notice"), None)


def _condemns(it: Docket, orders: WorkOrders, repairs: list[Record], going: list[str]) -> bool:
    """Whether the repair that brings the batch to its limit is one of this call's, booked or `going`."""
    firsts: dict[str, Record] = {}
    for job in repairs:
        firsts.setdefault(job["device"], job)
    if not (limit := it.policy.batch):
        return False
    if len(firsts) >= limit:
        return list(firsts.values())[limit - 1] in orders.jobs
    return len({*firsts, *going}) >= limit


def _to_send(
    it: Docket, orders: WorkOrders, batch: Record, besides: set[str], serials: tuple[int, int] | None = None
) -> list[str]:
    """Of the whole batch, or of a run of its serial numbers."""
    going = []
    for device in it.desk.related(batch, "device", *DEVICE):
        if device.name in besides or device["state"] != kit.IN_USE:
            continue
        if serials and not serials[0] <= int(it.desk.read(device, "serial")["serial"]) <= serials[1]:
            continue
        if orders.is_held(device["user"]):
            it.desk.conclude(f"{device} stays, as {device['user']} is under a legal hold.")
        else:
            it.desk.conclude(f"{device} goes for repair with its batch.")
            going.append(device.name)
    return going
