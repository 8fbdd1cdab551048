"""The independent check: the right decisions, straight from what was planted, with no text read.

Of the records it reads only what the clerk's own work can change, such as stock and problems."""

from collections.abc import Sequence

from compbench.authoring import Decision, Finding, Ledger, decision
from compbench.domains.support import calls as c
from compbench.domains.support.decisions import CLEARED

from .. import implications as i
from ..call import Call
from ..equipment import Moving
from ..fault import Fault
from ..maintenance import Maintenance
from . import bookings, faults, moves
from .known import Known


def check(call: Call, findings: Sequence[Finding], ledger: Ledger) -> list[Decision]:
    known = Known(call, findings, ledger)
    if known.row["assigned_to"] != call.office.clerk["id"]:
        return []
    rest = _to_do if known.row["state"] == c.TO_DO else _looking_back
    return [*moves.recalls(known), *rest(call, known)]


def _to_do(call: Call, known: Known) -> list[Decision]:
    if refusals := known.of(i.TurnDown):
        return [decision("turn_down", reason=it.reason) for it in refusals]
    if isinstance(call, Fault):
        return faults.decide(call, known)
    if isinstance(call, Maintenance):
        return [decision("book_change", day=bookings.first_free_day(call, known))]
    assert isinstance(call, Moving)
    return moves.decide(call, known)


def _looking_back(call: Call, known: Known) -> list[Decision]:
    state, problem = known.row["state"], known.row["problem"]
    progress = known.ledger.row("trouble", problem)["state"] if problem else ""
    if state == c.LINKED and progress == c.FIXED:
        return [decision("resolve", resolution=CLEARED)]
    is_overtaken = (
        (state == c.RESOLVED and progress == c.OPEN)
        or (state == c.ASSIGNED and isinstance(call, Fault) and faults.is_diverted(call, known))
        or (state == c.SCHEDULED and isinstance(call, Maintenance) and bookings.is_displaced(call, known))
        or (state == c.ON_HOLD and isinstance(call, Moving) and not moves.must_wait(call, known))
    )
    return [decision("reopen")] * is_overtaken
