"""Plain cases, and what the office has besides the clerk's own."""

from compbench.authoring import Dice, Pen
from compbench.domains.access.tables import ACCESS, JOINER, LEAVER, MOVER

from .change import Change
from .dossier import Dossier
from .office import Office
from .request import Request

_OTHER_CASES = 12


def open_case(office: Office, dice: Dice, kind: str) -> Dossier:
    type, names = kind or dice.weighted({ACCESS: 6, JOINER: 1, MOVER: 1, LEAVER: 1}), next(office.names)
    return Request(office, names, dice) if type == ACCESS else Change(office, names, dice, type)


def set_up(pen: Pen) -> Office:
    office = Office(pen)
    for _ in range(_OTHER_CASES):
        open_case(office, Dice(pen.dice.random()), "").write_up(late=True)
    office.circulate()
    return office
