"""Outages that begin, are fixed, and come back. The mail about a problem names none of its calls."""

from collections.abc import Callable
from functools import partial

from compbench.authoring import Drafted, Event, Finding, Happening, clue
from compbench.domains.support.calls import CRITICAL, FIXED, OPEN

from .. import implications as i
from ..call import Call
from ..fault import Fault
from ..wording import story
from .news import is_clear


def _alert(pen: Happening, item: Drafted) -> Drafted:
    about = {"severity": CRITICAL, "summary": pen.voice.say(f"alert.{CRITICAL}.{item['type']}")}
    return pen.scribe.add("alert", item=item, created=pen.scribe.world.store.now, **about)


def _owner(pen: Happening, item: Drafted) -> Drafted:
    group = pen.scribe.world.get("group", pen.scribe.world.get("equipment", item["id"])["group"])
    return pen.scribe.existing("user", group["manager"])


def raise_an_alert(pen: Happening, call: Fault, is_announced: bool = False) -> Finding:
    item = pen.dice.choice((call.switch, call.server))
    alert = _alert(pen, item)
    if is_announced:
        pen.news(call, "outage", _owner(pen, item), item=item, alert=alert["summary"])
    return i.Outage(item).shown_by(clue(alert, "severity"))


def is_healthy(call: Call) -> bool:
    return isinstance(call, Fault) and is_clear(call, "network") and call.is_alone


def _linked_to(pen: Happening, problem: Drafted, call: Call) -> Callable[[Call], bool]:
    """The calls on a problem, and those that are still to join it."""
    linked = {row["id"] for row in pen.scribe.world.store.having("call", problem=problem["id"])}
    return lambda other: other.record["id"] in linked or other.site is call.site


def _fixed(pen: Happening, call: Call) -> Finding | None:
    """Whichever problem the call was put on, rightly or not."""
    world, scribe = pen.scribe.world, pen.scribe
    problem = scribe.existing("trouble", world.get("call", call.record["id"])["problem"])
    if problem["state"] != OPEN:
        return None
    item = scribe.existing("equipment", problem["item"])
    scribe.change(problem, owner := _owner(pen, item), state=FIXED)
    alerts = [
        it for it in world.store.having("alert", item=item["id"], severity=CRITICAL) if not it["cleared"]
    ]
    for alert in alerts:
        scribe.change(scribe.existing("alert", alert["id"]), owner, cleared=world.store.now)
    cure, why_not = story(pen, f"fix.{item['type']}")
    fails = partial(_fails, problem, item, bool(alerts), why_not)
    relapse = Event("fix_fails", fails) if pen.dice.chance(0.5) else None
    told = pen.news(call, "fixed", owner, problem=problem, item=item, why=cure)
    return i.OnRecord().shown_by(told, reaches=_linked_to(pen, problem, call), sequel=relapse)


def _fails(problem: Drafted, item: Drafted, was_down: bool, why: str, pen: Happening, call: Call) -> Finding:
    pen.scribe.change(problem, owner := _owner(pen, item), state=OPEN)
    if was_down:
        _alert(pen, item)
    told = pen.news(call, "fix_failed", owner, problem=problem, item=item, why=why)
    return i.OnRecord().shown_by(told, reaches=_linked_to(pen, problem, call))


EVENTS = (
    Event("outage_begins", partial(raise_an_alert, is_announced=True), is_healthy),
    Event("raised_problem_fixed", _fixed, after="raise_problem"),
    Event("joined_problem_fixed", _fixed, after="link_to_problem"),
)
