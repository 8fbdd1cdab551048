"""A plain case of each kind, and what the office has besides the clerk's own."""

from collections.abc import Callable, Mapping
from functools import partial

from compbench.authoring import Dice, Pen

from .call import Call
from .equipment import Broken, Leaver, Request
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
_COLLEAGUES_CALLS = 12


def open_case(office: Office, dice: Dice, kind: str) -> Call:
    return _KINDS[kind or dice.choice(list(_KINDS))](Site(office, dice), dice)


def set_up(pen: Pen) -> Office:
    office = Office(pen)
    for _ in range(_COLLEAGUES_CALLS):
        open_case(office, Dice(pen.dice.random()), "").write_up(late=True)
    office.circulate()
    return office
