"""Records that change with no mail, while the call that turns on them is still to do."""

from datetime import timedelta

from compbench.authoring import TODAY, Clue, Event, Finding, Happening, ago, implied, in_full
from compbench.domains.support.calls import CRITICAL, WEEKDAYS

from .. import implications as i
from ..breakage import Broken
from ..call import Call
from ..equipment import Leaver
from ..fault import Fault
from ..maintenance import Maintenance
from ..site import particulars
from .news import empty_the_locker, has_data_to_lose, has_its_day, is_clear, place_a_hold, ships
from .problems import is_healthy, raise_an_alert


def _cleared(pen: Happening, call: Call) -> Finding:
    (outage,), store = implied(call.findings.values(), i.Outage), pen.scribe.world.store
    alerts = store.having("alert", item=outage.item["id"], severity=CRITICAL)
    alert = pen.scribe.existing("alert", alerts[-1]["id"])
    pen.scribe.change(alert, pen.dice.choice(call.office.colleagues), cleared=store.now)
    return i.OnRecord().shown_by(Clue(alert, CRITICAL))


def _is_down(call: Call) -> bool:
    return bool(call.findings.keys() & {"switch_down", "server_down", "on_another_computer"})


def _frozen(pen: Happening, call: Maintenance) -> Finding:
    days = i.Frozen(
        call.free - timedelta(pen.dice.randint(0, 2)), call.free + timedelta(pen.dice.randint(0, 9))
    )
    about = {"starts": days.starts, "ends": days.ends, "reason": pen.voice.say("freezes")}
    freeze = pen.scribe.add("freeze", item=pen.dice.choice(call.chain), **about)
    return days.shown_by(Clue(freeze, days.ends.isoformat()))


def _warranty_corrected(pen: Happening, call: Broken) -> Finding:
    ended = TODAY - timedelta(pen.dice.randint(20, 200))
    pen.scribe.change(call.device, call.office.assets, warranty_end=ended)
    return i.Repairable(False).shown_by(Clue(call.device, ended.isoformat()))


def _goes_for_repair(call: Call) -> bool:
    return isinstance(call, Broken) and not call.is_worn and is_clear(call, "fate")


def _taken_into_a_project(pen: Happening, call: Fault) -> Finding:
    group, owner = call.office.projects, call.office.head_of(call.service["group"])
    facts = {"group": group, "day": in_full(ago(-pen.dice.randint(4, 20)))}
    return i.Route(group).shown_by(
        pen.note(call.service, "project", owner, pen.scribe.world.store.now, facts)
    )


def _window_moved(pen: Happening, call: Maintenance) -> Finding:
    window = pen.dice.choice([it for it in WEEKDAYS if it != call.item["window"]])
    pen.scribe.change(call.item, call.office.changes, window=window)
    return i.OnRecord().shown_by(Clue(call.item, window))


def _device_traced(pen: Happening, call: Leaver) -> Finding:
    """The asset team enters one that was handed out and never registered."""
    model = pen.dice.choice(call.office.supported("Phone", "Tablet"))
    found = pen.scribe.add("device", tag=call.spare_tag, **particulars(pen.dice, model, call.leaver))
    now = pen.scribe.world.store.now
    pen.note(found, "traced", call.office.assets, now, call.facts())
    return i.Kit([*call.kit, found]).shown_by(Clue(found, call.spare_tag))


EVENTS = (
    Event("alert_raised_in_silence", raise_an_alert, is_healthy),
    Event("alert_cleared_in_silence", _cleared, _is_down),
    Event("hold_placed_in_silence", place_a_hold, has_data_to_lose),
    Event("warranty_corrected", _warranty_corrected, _goes_for_repair),
    Event("stock_taken_in_silence", empty_the_locker, lambda call: ships(call) and call.is_alone),
    Event("freeze_entered", _frozen, has_its_day),
    Event("project_takes_a_service", _taken_into_a_project, is_healthy),
    Event("maintenance_day_changed", _window_moved, has_its_day),
    Event(
        "device_traced_to_a_leaver",
        _device_traced,
        lambda call: call.kind == "leaver" and is_clear(call, "list"),
    ),
)
