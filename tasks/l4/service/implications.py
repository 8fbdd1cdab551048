"""What a twist or an event can mean for a call. The check adds these up."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from compbench.authoring import Drafted, Effect, Implication


class Ending(Implication):
    effect = "ends"


class Adjusting(Implication):
    effect = "adjusts"


class OnRecord(Adjusting):
    """It is in a record that the clerk's own work changes too, such as a stock line. The check reads that."""


@dataclass
class TurnDown(Ending):
    reason: str


# Faults


@dataclass
class Repeat(Ending):
    original: Drafted


@dataclass
class Outage(Ending):
    """A later one lies deeper. It is over once its alerts have cleared."""

    item: Drafted
    is_planned: bool = False
    is_small: bool = False


class KnownError(Ending):
    pass


@dataclass
class Route(Ending):
    group: Drafted


@dataclass
class Precedent(Adjusting):
    group: Drafted


@dataclass
class WhichComputer(Implication):
    """The caller must be asked. They will name this one, and it is behind that outage, if any."""

    effect: ClassVar[Effect] = "asks"
    computer: Drafted
    outage: Outage | None


@dataclass
class Named(Implication):
    """The caller has said which computer."""

    outage: Outage | None


# Equipment


@dataclass
class Repairable(Adjusting):
    is_so: bool


@dataclass
class OnHold(Adjusting):
    person: Drafted


@dataclass
class Unsafe(Adjusting):
    devices: Sequence[Drafted]


@dataclass
class Kit(Adjusting):
    """These are the devices to take from a leaver."""

    devices: Sequence[Drafted]


@dataclass
class Wants(Adjusting):
    models: Sequence[Drafted]


class Unapproved(Implication):
    """The check tells from the price whether approval is needed, since a memo may change the limit."""

    effect = "asks"


class Unapprovable(Ending):
    """The approver will refuse."""


@dataclass
class Approved(Implication):
    only: Drafted | None = None


@dataclass
class Limit(Implication):
    cents: int


# Changes


@dataclass
class NotBefore(Adjusting):
    day: date


@dataclass
class Follows(Adjusting):
    """Its change must come after that of this call."""

    other: Drafted


@dataclass
class Frozen(Adjusting):
    starts: date
    ends: date


# Standing instructions


@dataclass
class Standing(Implication):
    """The latest on a subject replaces the earlier ones."""

    subject: str
    holds: bool = True


@dataclass
class Stop(Standing):
    """On a model."""

    but_for: str = ""
    """A department that is let off, besides those that were before."""


@dataclass
class Diversion(Standing):
    """From a group."""

    to: str = ""


class BlanketHold(Standing):
    """On a department."""


class Scrutiny(Standing):
    """Of a department."""


@dataclass
class BlanketFreeze(Standing):
    """Its subject is a type of item and a first day."""

    days: Frozen | None = None


@dataclass
class Recall(Implication):
    model: Drafted
    last_job: int
