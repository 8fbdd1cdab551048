"""Plain cases, and what the office has besides the clerk's own."""

from compbench.authoring import Dice, Pen, ago
from compbench.domains.access.tables import ACCESS, GRANTED, JOINER, LEAVER, MOVER

from .change import Change
from .dossier import Dossier
from .office import Office
from .request import Request

_OTHER_CASES, _GRANTED_CASES = 8, 8


def open_case(office: Office, dice: Dice, kind: str) -> Dossier:
    type, names = kind or dice.weighted({ACCESS: 6, JOINER: 1, MOVER: 1, LEAVER: 1}), next(office.names)
    return Request(office, names, dice) if type == ACCESS else Change(office, names, dice, type)


def set_up(pen: Pen) -> Office:
    office = Office(pen)
    for _ in range(_OTHER_CASES):
        open_case(office, Dice(pen.dice.random()), "").write_up(late=True)
    for _ in range(_GRANTED_CASES):
        _granted(Request(office, next(office.names), Dice(pen.dice.random())))
    office.circulate()
    return office


def _granted(file: Request) -> None:
    """By a colleague, on Friday. It is too recent to have been archived."""
    file.record["state"] = GRANTED
    file.touched.add("withdrawal")  # Nobody chases it.
    file.person.hold(file.group, created=ago(1), expiry=file.until, request=file.record)
    file.write_up(late=True)
