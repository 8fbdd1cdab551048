"""Callers who ring. No mail tells of it. The call's own page does, with a notice of the change."""

from datetime import timedelta

from compbench.authoring import Clue, Event, Finding, Happening, in_full
from compbench.domains.support.decisions import WITHDRAWN

from .. import implications as i
from ..call import Call
from ..equipment import Leaver, Request
from ..maintenance import Maintenance
from .news import can_be_withdrawn, can_change_model, is_clear


def _rings(pen: Happening, call: Call, meaning: str, **facts: object) -> Clue:
    colleague, now = pen.dice.choice(call.office.colleagues), pen.scribe.world.store.now
    pen.scribe.change(call.record, colleague, rang=now)
    return pen.note(call.record, meaning, colleague, now, call.facts() | facts)


def _withdraws(pen: Happening, call: Call) -> Finding:
    why, _ = call.story(pen, "withdrawn")
    return i.TurnDown(WITHDRAWN).shown_by(_rings(pen, call, "withdrawn", why=why))


def _changes(pen: Happening, call: Leaver | Maintenance | Request) -> Finding:
    if isinstance(call, Request):
        return i.Wants([call.second_choice]).shown_by(_rings(pen, call, "instead", model=call.second_choice))
    if isinstance(call, Leaver):
        laptop, kept, *others = call.kit
        return i.Kit([laptop, *others]).shown_by(_rings(pen, call, "stays", tag=kept))
    day = call.free + timedelta(pen.dice.randint(1, 10))
    return i.NotBefore(day).shown_by(_rings(pen, call, "not_before", day=in_full(day)))


def _can_change(call: Call) -> bool:
    is_open = isinstance(call, Leaver | Maintenance) and is_clear(call, "list") and call.is_alone
    return is_open or can_change_model(call)


def _chases(pen: Happening, call: Call) -> None:
    _rings(pen, call, "chasing")


EVENTS = (
    Event("caller_rings_to_withdraw", _withdraws, can_be_withdrawn),
    Event("caller_rings_with_a_change", _changes, _can_change),
    Event("caller_rings_to_chase", _chases, lambda call: not call.has_written, harmless=True),
)
