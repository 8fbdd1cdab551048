"""What the office has besides the clerk's own cases."""

from compbench.authoring import Dice, Pen

from . import mail
from .deal import open_case
from .office import Office
from .wording import ago, during

_OTHER_SUPPLIERS = 16
_CIRCULARS = 6


def set_up(pen: Pen) -> Office:
    office = Office(pen)
    for _ in range(_OTHER_SUPPLIERS):
        open_case(office, Dice(pen.dice.random()), "").write_up(late=True)
    for age in pen.dice.sample(range(20), _CIRCULARS):
        mail.write(pen, "office_news", pen.dice.choice(office.colleagues), during(ago(age), pen.dice), {})
    return office
