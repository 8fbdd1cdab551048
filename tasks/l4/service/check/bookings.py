"""The check of a change."""

from datetime import date, timedelta
from math import inf

from compbench.authoring import TODAY
from compbench.domains.support.calls import SCHEDULED, WEEKDAYS

from .. import implications as i
from ..maintenance import Maintenance
from .known import Known


def first_free_day(call: Maintenance, known: Known) -> date:
    asked = [call.day, *(it.day for it in known.of(i.NotBefore))][-1]
    day = max(asked, TODAY + timedelta(call.rules.notice))
    window = known.ledger.row("equipment", call.item["id"])["window"]
    while WEEKDAYS[day.weekday()] != window or _is_ruled_out(call, known, day):
        day += timedelta(1)
    return day


def is_displaced(call: Maintenance, known: Known) -> bool:
    (booking,) = known.ledger.rows("maintenance", call=known.row)
    return _is_ruled_out(call, known, date.fromisoformat(booking["day"]), booking["id"])


def _is_ruled_out(call: Maintenance, known: Known, day: date, booked: float = inf) -> bool:
    """`booked` is the id of its own change, if it has one."""
    announced = (it.days for it in known.standing(i.BlanketFreeze).values() if it.days)
    on_that_day = {"state": SCHEDULED, "day": day.isoformat()}
    changes = (
        it for item in call.chain for it in known.ledger.rows("maintenance", item=item["id"], **on_that_day)
    )
    is_frozen = any(it.starts <= day <= it.ends for it in (*known.of(i.Frozen), *announced))
    firsts = (
        row for it in known.of(i.Follows) for row in known.ledger.rows("maintenance", call=it.other["id"])
    )
    is_too_soon = any(day <= date.fromisoformat(first["day"]) for first in firsts)
    is_taken = any(it["item"] != call.item["id"] or it["id"] < booked for it in changes)
    return is_frozen or is_too_soon or is_taken
