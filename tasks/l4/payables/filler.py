"""What the office has besides the clerk's own cases."""

from compbench.authoring import Dice, Pen

from .deal import open_case
from .office import Office

_OTHER_SUPPLIERS = 16


def set_up(pen: Pen) -> Office:
    office = Office(pen)
    for _ in range(_OTHER_SUPPLIERS):
        open_case(office, Dice(pen.dice.random()), "").write_up(late=True)
    office.circulate()
    return office
