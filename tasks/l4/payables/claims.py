"""What a twist or an event can mean for an invoice. check.py adds these up."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from compbench.authoring import Clue, Drafted, Finding

from .papers import Invoice

Effect = Literal["ends", "asks", "adjusts", "nothing"]


class Claim:
    effect: ClassVar[Effect] = "nothing"

    def shown_by(self, *clues: Clue) -> Finding:
        return Finding(self, clues, self.effect)


class Hold(Claim):
    """For any one of these reasons."""

    effect = "ends"

    def __init__(self, *reasons: str) -> None:
        self.reasons = reasons


class Denied(Hold):
    """The answer to a question was no."""


@dataclass
class Refer(Claim):
    effect = "ends"
    to: Drafted
    reason: str


class Ask(Claim):
    """The buyer must be asked whether the goods came."""

    effect: ClassVar[Effect] = "asks"


class AskInVain(Ask):
    """They did not."""

    effect = "ends"


class Unapproved(Claim):
    """The check tells from the total whether approval is needed, since a memo may change the limit."""

    effect = "asks"


class Unapprovable(Claim):
    """The approver will refuse."""

    effect = "ends"


@dataclass
class Deduct(Claim):
    effect = "adjusts"
    cents: int


@dataclass
class Discount(Claim):
    effect = "adjusts"
    percent: int


@dataclass
class UseCredit(Claim):
    """While it is open."""

    effect = "adjusts"
    credit: Drafted


class AsPrinted(Claim):
    """The invoice itself gives the amount, and the keyed one is wrong."""

    effect = "adjusts"


@dataclass
class Settled(Claim):
    """Earlier claims of this kind hold no more."""

    kind: type[Claim]


class Approved(Claim):
    pass


@dataclass
class Replaced(Claim):
    by: Invoice


@dataclass
class Limit(Claim):
    cents: int


@dataclass
class Returned(Claim):
    """So many of the first line went back after it was paid."""

    quantity: int
