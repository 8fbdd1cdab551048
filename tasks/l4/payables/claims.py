"""What a twist or an event can mean for an invoice. check.py adds these up."""

from dataclasses import dataclass
from typing import ClassVar

from compbench.authoring import Drafted, Effect, Implication

from .papers import Invoice


class Hold(Implication):
    """For any one of these reasons."""

    effect = "ends"

    def __init__(self, *reasons: str) -> None:
        self.reasons = reasons


class Overpriced(Hold):
    """By the tolerance that held when the shift began."""


class Noted(Hold):
    """A note on the invoice stops it."""


class Denied(Hold):
    """The answer to a question was no."""


@dataclass
class Refer(Implication):
    effect = "ends"
    to: Drafted
    reason: str


class Ask(Implication):
    """The buyer must be asked whether the goods came."""

    effect: ClassVar[Effect] = "asks"


class AskInVain(Ask):
    """They did not."""

    effect = "ends"


class Unapproved(Implication):
    """The check tells from the total whether approval is needed, since a memo may change the limit."""

    effect = "asks"


class Unapprovable(Implication):
    """The approver will refuse."""

    effect = "ends"


@dataclass
class Deduct(Implication):
    effect = "adjusts"
    cents: int


@dataclass
class Discount(Implication):
    effect = "adjusts"
    percent: int


@dataclass
class UseCredit(Implication):
    """While it is open."""

    effect = "adjusts"
    credit: Drafted


class AsPrinted(Implication):
    """The invoice itself gives the amount, and the keyed one is wrong."""

    effect = "adjusts"


class Approved(Implication):
    pass


@dataclass
class Replaced(Implication):
    by: Invoice


@dataclass
class Limit(Implication):
    cents: int


@dataclass
class Returned(Implication):
    """So many of the first line went back after it was paid."""

    quantity: int


@dataclass
class Tolerance(Implication):
    percent: int


@dataclass
class Reviewed(Implication):
    """If its total is above so many cents."""

    above: int


class Doubted(Implication):
    """Payment is stopped, if its receiver has booked a delivery."""


class Recalled(Implication):
    """What was paid must come back, if so."""


@dataclass
class Retained(Implication):
    percent: int


class Released(Implication):
    """What was retained is due."""
