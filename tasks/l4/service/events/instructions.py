"""Standing instructions. Each reaches a class of calls, names none of them, and may be narrowed or ended."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from compbench.authoring import Drafted, Event, Finding, Happening, implied, in_full
from compbench.domains.support.kit import SHIPMENT

from .. import implications as i
from ..breakage import Broken
from ..call import Call
from ..equipment import Leaver, Moving, Request
from ..fault import Fault
from ..maintenance import Maintenance
from ..wording import story
from .news import has_data_to_lose, is_clear, ships

Reach = Callable[[Call], bool]

_TIMES = 2
_LASTS = 0.5
"""The share of instructions that are never ended."""


def _instruct(
    pen: Happening,
    call: Call,
    by: Drafted,
    order: i.Standing,
    reaches: Reach,
    wordings: tuple[str, str],
    ending: str,
    **slots: object,
) -> Finding:
    """`wordings` give the order and end it, and `ending` names the event that does."""
    why, why_not = story(pen, wordings[0], **slots)

    def end(pen: Happening, call: Call) -> Finding:
        told = pen.news(call, f"standing.{wordings[1]}", by, why=why_not, **slots)
        return replace(order, holds=False).shown_by(told, reaches=reaches)

    sequel = None if pen.dice.chance(_LASTS) else Event(ending, end)
    return order.shown_by(
        pen.news(call, f"standing.{wordings[0]}", by, why=why, **slots), reaches=reaches, sequel=sequel
    )


def _stopped(pen: Happening, call: Moving) -> Finding:
    model = call.wanted[0]

    def reaches(other: Call) -> bool:
        return isinstance(other, Moving) and other.may_ship(model)

    order, by = i.Stop(str(model)), call.office.assets
    stop = _instruct(pen, call, by, order, reaches, ("stop", "resume"), "stop_lifted", model=model)
    return (
        replace(stop, sequel=Event("stop_narrowed", partial(_narrowed, stop)))
        if pen.dice.chance(0.6)
        else stop
    )


def _narrowed(stop: Finding, pen: Happening, call: Moving) -> Finding | None:
    """The stop may have been lifted meanwhile, with an earlier one on the same model."""
    office, model = call.office, call.wanted[0]
    if not [it for it in implied(pen.general, i.Stop) if it.subject == str(model)][-1].holds:
        return None
    department = office.department(pen.dice.choice((call.caller, pen.dice.choice(office.bystanders))))
    told = pen.news(call, "standing.exempt", office.assets, model=model, department=department)
    return i.Stop(str(model), but_for=department).shown_by(told, reaches=stop.reaches, sequel=stop.sequel)


def _recalled(pen: Happening, call: Moving) -> Finding:
    store, model = pen.scribe.world.store, call.wanted[0]
    last = pen.scribe.existing("job", store.next_id("job") - 1)
    shipments = store.having("job", model=model["id"], type=SHIPMENT, booked_by=call.office.clerk["id"])
    calls = {call.record["id"], *(job["call"] for job in shipments)}
    why = pen.voice.say("why.recall")
    told = pen.news(call, "standing.recall", call.office.assets, model=model, job=last, why=why)
    return i.Recall(model, last["id"]).shown_by(told, reaches=lambda other: other.record["id"] in calls)


def _department_held(pen: Happening, call: Broken | Leaver) -> Finding:
    office = call.office
    department = office.department(call.holder)

    def reaches(other: Call) -> bool:
        return isinstance(other, Moving) and department in map(office.department, other.people())

    order, ending = i.BlanketHold(department), "department_released"
    return _instruct(
        pen, call, office.counsel, order, reaches, ("hold", "release"), ending, department=department
    )


def _scrutinised(pen: Happening, call: Request) -> Finding:
    office, department = call.office, call.office.department(call.caller)

    def reaches(other: Call) -> bool:
        return isinstance(other, Request) and office.department(other.caller) == department

    order, words = i.Scrutiny(department), ("scrutiny", "relax")
    return _instruct(pen, call, office.manager, order, reaches, words, "scrutiny_ends", department=department)


def _needs_no_approval(call: Call) -> bool:
    return isinstance(call, Request) and is_clear(call, "approval")


def _diverted(pen: Happening, call: Fault) -> Finding:
    """The group that the call was sent to, rightly or not, unless that one only stands in."""
    office, sent_to = call.office, pen.scribe.world.get("call", call.record["id"])["group"]
    usual = (*office.owners, office.network, office.security)
    group = next((it for it in usual if it["id"] == sent_to), call.service["group"])
    other = office.stand_ins[group["category"]]

    def reaches(file: Call) -> bool:
        return file is call or (isinstance(file, Fault) and any(it is group for it in file.groups()))

    order, words = i.Diversion(str(group), to=str(other)), ("divert", "undivert")
    return _instruct(
        pen, call, office.manager, order, reaches, words, "diversion_ends", group=group, other=other
    )


def _frozen(pen: Happening, call: Maintenance) -> Finding:
    (booking,) = pen.scribe.world.store.having("maintenance", call=call.record["id"])
    day, type = date.fromisoformat(booking["day"]), pen.dice.choice(call.types())
    announced = {it.days.starts for it in implied(pen.general, i.BlanketFreeze) if it.days}
    starts = [
        it for back in range(7) if (it := day - timedelta(back)) not in announced
    ]  # It is known by this.
    days = i.Frozen(pen.dice.choice(starts), day + timedelta(pen.dice.randint(1, 8)))
    slots = {"type": type.lower(), "starts": in_full(days.starts), "ends": in_full(days.ends)}

    def reaches(other: Call) -> bool:
        return isinstance(other, Maintenance) and type in other.types()

    order = i.BlanketFreeze(f"{type} {days.starts}", days=days)
    return _instruct(
        pen, call, call.office.changes, order, reaches, ("freeze", "thaw"), "freeze_ends", **slots
    )


def _overstepped(pen: Happening, call: Moving) -> None:
    """Someone with no say in shipments stops one."""
    office = call.office
    by = pen.dice.choice((office.changes, pen.dice.choice(office.colleagues), call.boss.user))
    pen.news(call, "standing.stop", by, model=call.wanted[0], why=pen.voice.say("why.hearsay"))


EVENTS = (
    Event("shipments_stopped", _stopped, ships, times=_TIMES),
    Event("department_on_hold", _department_held, has_data_to_lose, times=_TIMES),
    Event("requests_under_scrutiny", _scrutinised, _needs_no_approval, times=_TIMES),
    Event("model_recalled", _recalled, ships, after="resolve", times=_TIMES),
    Event(
        "group_diverted",
        _diverted,
        lambda call: isinstance(call, Fault),
        after="assign_to_group",
        times=_TIMES,
    ),
    Event(
        "freeze_announced",
        _frozen,
        lambda call: isinstance(call, Maintenance),
        after="book_change",
        times=_TIMES,
    ),
    Event("stop_without_authority", _overstepped, ships, harmless=True, times=_TIMES),
)
