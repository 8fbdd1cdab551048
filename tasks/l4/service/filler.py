"""A plain case of each kind, and what the office has besides the clerk's own."""

from collections.abc import Callable, Mapping
from functools import partial

from compbench.authoring import Dice, Pen, ago
from compbench.domains.support.calls import CLOSED
from compbench.domains.support.kit import DONE, RESTOCK

from .breakage import Broken
from .call import Call
from .equipment import Leaver, Request
from .fault import Fault
from .maintenance import Maintenance
from .office import Office
from .site import Site

_KINDS: Mapping[str, Callable[[Site, Dice], Call]] = {
    "fault": Fault,
    "broken": partial(Broken, worn=False),
    "worn": partial(Broken, worn=True),
    "leaver": Leaver,
    "request": Request,
    "maintenance": Maintenance,
}
_COLLEAGUES_CALLS, _PAST_RESTOCKS = 11, 6


def open_case(office: Office, dice: Dice, kind: str) -> Call:
    kind = kind or dice.choice(list(_KINDS))
    return _KINDS[kind](Site(office, dice, has_systems=kind in ("fault", "maintenance")), dice)


def set_up(pen: Pen) -> Office:
    office = Office(pen)
    for _ in range(_COLLEAGUES_CALLS):
        open_case(office, Dice(pen.dice.random()), "").write_up(late=True)
    past = Fault(Site(office, pen.dice, has_systems=True), pen.dice)
    past.problem(past.server, CLOSED, created=ago(pen.dice.randint(15, 60)))
    past.write_up(late=True)
    for age in pen.dice.sample(range(2, 40), _PAST_RESTOCKS):
        what = {"type": RESTOCK, "model": pen.dice.choice(office.popular), "quantity": pen.dice.randint(3, 9)}
        pen.scribe.add(
            "job", **what, state=DONE, booked_by=pen.dice.choice(office.colleagues), created=ago(age)
        )
    office.circulate()
    return office
