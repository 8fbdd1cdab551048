"""What a twist or an event can mean for a case. check.py adds these up."""

from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from compbench.authoring import Drafted, Effect, Implication


class Ends(Implication):
    """The check tells why from the file: it is too early, no licence is free, or the answer will be no."""

    effect: ClassVar[Effect] = "ends"


class Asks(Implication):
    """The check tells who must approve from the posts as they then stand."""

    effect: ClassVar[Effect] = "asks"


class Adjusts(Implication):
    """The file has the date or the list that it changes."""

    effect: ClassVar[Effect] = "adjusts"


class Tied(Asks):
    """What is right depends on what has been done to another case."""


@dataclass
class Decline(Ends):
    reason: str


@dataclass
class Defer(Ends):
    reason: str


@dataclass
class DeclineWhileIn(Tied):
    """For as long as the person is a member of that group."""

    group: Drafted
    reason: str


@dataclass
class WaitsFor(Tied):
    case: Drafted


@dataclass
class Leaving(Tied):
    """Unless that case is declined."""

    case: Drafted
    last_day: date


@dataclass
class Stopgap(Tied):
    """The person may have the group until that colleague has been granted it."""

    group: Drafted
    colleague: Drafted


@dataclass
class Cap(Adjusts):
    day: date


class Shortened(Cap):
    """It also holds for a grant that has been made."""


class Least(Adjusts):
    """Only the application's least group is allowed."""


@dataclass
class Exchange(Adjusts):
    group: Drafted


@dataclass
class Answer(Implication):
    """On behalf of the user with that id."""

    holder: int
    refused: bool = False
    until: date | None = None
    least_only: bool = False


@dataclass
class Covered(Implication):
    """A manager is away from now on. Both are users' ids."""

    holder: int
    deputy: int


class Reclassified(Implication):
    """The group is now Sensitive."""


@dataclass
class Rescheduled(Implication):
    day: date


@dataclass
class Added(Implication):
    """To the form."""

    group: Drafted


@dataclass
class Found(Implication):
    """A service account of the leaver's."""

    account: Drafted
    is_dormant: bool


@dataclass
class PrivilegedFor(Implication):
    days: int


# Standing instructions. Of several of one kind, the last counts.


@dataclass
class Frozen(Implication):
    tiers: tuple[str, ...]


class Barred(Implication):
    pass


@dataclass
class OfficerToo(Implication):
    contractors_only: bool


@dataclass
class CategoryCap(Implication):
    day: date


@dataclass
class Extra(Implication):
    """A group for joiners."""

    group: Drafted


@dataclass
class Heir(Implication):
    user: Drafted
