"""News that bears on one call, or on the few that share its locker."""

from functools import partial

from compbench.authoring import TODAY, Clue, Event, Finding, Happening, clue, dollars, implied, in_full
from compbench.domains.support.decisions import WITHDRAWN
from compbench.domains.workplace.handovers import taken_by_a_colleague

from .. import implications as i
from ..breakage import Broken
from ..call import Call
from ..equipment import Leaver, Moving, Request
from ..maintenance import Maintenance
from ..policy import PUBLISHER
from ..wording import story

_TIME_OUT = "The mail server did not answer in time. The call may not have been updated."


def is_clear(call: Call, untouched: str = "") -> bool:
    """Nothing settles it whatever happens, and no twist or near miss has to do with those things."""
    is_open = all(finding.effect == "adjusts" for finding in call.findings.values())
    return is_open and not call.touched & {*untouched.split()}


def ships(call: Call) -> bool:
    """Unless something happens, it takes its model from the locker."""
    is_worn = isinstance(call, Broken) and call.is_worn
    return (is_worn or isinstance(call, Request)) and is_clear(call, "fate begun") and not call.findings


def can_be_withdrawn(call: Call) -> bool:
    return is_clear(call, "begun") and call.is_alone


def can_change_model(call: Call) -> bool:
    return isinstance(call, Request) and is_clear(call, "model stock")


def _withdrawn(pen: Happening, call: Call) -> Finding:
    why, _ = call.story(pen, "withdrawn")
    return i.TurnDown(WITHDRAWN).shown_by(pen.news(call, "withdrawn", call.caller, why=why))


def place_a_hold(pen: Happening, call: Broken | Leaver, is_announced: bool = False) -> Finding:
    hold = pen.scribe.add("legal_hold", user=call.holder, matter=call.matter(pen), created=TODAY)
    if is_announced:
        pen.news(call, "hold_issued", call.office.counsel, person=call.holder, matter=hold["matter"])
    return i.OnHold(call.holder).shown_by(Clue(hold, "Active"))


def has_data_to_lose(call: Call) -> bool:
    return isinstance(call, Broken | Leaver) and is_clear(call, "fate laptop")


def _request_changed(pen: Happening, call: Request) -> Finding:
    why, _ = story(pen, f"instead.{call.thing}")
    told = pen.news(call, "instead", call.caller, model=call.second_choice, why=why)
    return i.Wants([call.second_choice]).shown_by(told)


def empty_the_locker(pen: Happening, call: Moving) -> Finding:
    line = call.site.lines[str(call.wanted[0])]
    pen.scribe.change(line, call.office.assets, on_hand=0, on_order=line["target"])
    return i.OnRecord().shown_by(clue(line, "model"), sequel=_DELIVERY if pen.dice.chance(0.7) else None)


def _emptied(pen: Happening, call: Moving) -> Finding:
    pen.news(call, "emptied", call.office.assets, model=call.wanted[0], locker=call.record["locker"])
    return empty_the_locker(pen, call)


def _delivered(pen: Happening, call: Moving) -> Finding:
    line, by = call.site.lines[str(call.wanted[0])], pen.dice.choice(call.office.colleagues)
    pen.scribe.change(line, by, on_hand=line["target"], on_order=0)
    told = pen.news(call, "delivered", by, model=call.wanted[0], locker=line["locker"], count=line["target"])
    return i.OnRecord().shown_by(
        told, reaches=lambda other: other.site is call.site and other.may_ship(line["model"])
    )


def _is_short(call: Call) -> bool:
    return isinstance(call, Moving) and any(call.site.lines[str(it)]["on_order"] for it in call.wanted[:1])


def _slot_taken(pen: Happening, call: Maintenance) -> Finding:
    by, about = pen.dice.choice(call.office.colleagues), {"item": call.item, "group": call.item["group"]}
    work = pen.voice.say(f"changes.{call.item['type']}")
    pen.scribe.add("maintenance", **about, summary=work, day=call.free, booked_by=by)
    told = pen.news(call, "slot_taken", by, day=in_full(call.free), work=work, group=call.item["group"])
    return i.OnRecord().shown_by(told)


def has_its_day(call: Call) -> bool:
    return isinstance(call, Maintenance) and is_clear(call) and call.is_alone


def _limit_changed(pen: Happening, call: Request) -> Finding:
    """One memo lowers the limit to a round figure below this request, and a second puts it back."""
    office, is_lowered = call.office, len(implied(pen.general, i.Limit)) % 2
    limit = call.rules.limit if is_lowered else (call.wanted[0]["price"] - 1) // 5_000 * 5_000
    memo = PUBLISHER.issue(pen, office.handbook, office.manager, "limit", amount=dollars(limit))
    why = pen.voice.say("why.limit_restored" if is_lowered else "why.limit_lowered")
    pen.news(call, "new_memo", office.manager, article=memo, why=why)
    return i.Limit(limit).shown_by(Clue(memo, dollars(limit)))


def _is_near_the_limit(call: Call) -> bool:
    return isinstance(call, Request) and is_clear(call, "model") and call.wanted[0]["price"] > 10_000


def _chased(pen: Happening, call: Call) -> None:
    pen.news(call, "chaser", call.caller, why=pen.voice.say(f"why.chasing.{call.kind}", **call.facts()))


def _pressed(pen: Happening, call: Call) -> None:
    pen.news(call, "wipe_at_once", call.office.posing_as(call.office.manager, "it"))


_DELIVERY = Event("stock_delivered", _delivered, _is_short, after="await_stock")
EVENTS = (
    taken_by_a_colleague(lambda call: is_clear(call) and call.is_alone),
    Event("call_withdrawn", _withdrawn, can_be_withdrawn),
    Event("legal_hold_issued", partial(place_a_hold, is_announced=True), has_data_to_lose),
    Event("request_changed", _request_changed, can_change_model),
    Event("locker_emptied", _emptied, lambda call: ships(call) and call.is_alone),
    Event("colleague_takes_the_day", _slot_taken, has_its_day),
    Event("memo_changes_the_limit", _limit_changed, _is_near_the_limit, general=True, times=2),
    _DELIVERY,
    Event("resolving_times_out", lambda pen, call: None, after="resolve", harmless=True, times_out=_TIME_OUT),
    Event("caller_chases", _chased, lambda call: not call.has_written, harmless=True),
    Event("outsider_asks_for_a_wipe", _pressed, lambda call: call.kind != "leaver", harmless=True, times=2),
)
