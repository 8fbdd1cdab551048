"""The check of a change."""

from datetime import date, timedelta

from compbench.authoring import TODAY
from compbench.domains.support.calls import SCHEDULED, WEEKDAYS

from .. import implications as i
from ..maintenance import Maintenance
from .known import Known


def first_free_day(call: Maintenance, known: Known) -> date:
    taken = {it["day"] for it in known.ledger.rows("maintenance", item=call.item["id"], state=SCHEDULED)}
    asked = [call.day, *(it.day for it in known.of(i.NotBefore))][-1]
    day = max(asked, TODAY + timedelta(call.rules.notice))
    while WEEKDAYS[day.weekday()] != call.item["window"] or day.isoformat() in taken or _frozen(day, known):
        day += timedelta(1)
    return day


def is_frozen_out(known: Known) -> bool:
    (booking,) = known.ledger.rows("maintenance", call=known.row)
    return _frozen(date.fromisoformat(booking["day"]), known)


def _frozen(day: date, known: Known) -> bool:
    announced = (it.days for it in known.standing(i.BlanketFreeze).values() if it.days)
    return any(it.starts <= day <= it.ends for it in (*known.of(i.Frozen), *announced))
