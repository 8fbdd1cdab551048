"""Standing instructions. Each reaches a class of cases, of which its own is one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from compbench.authoring import Dice, Drafted, Event, Finding, Happening, Implication, Settled, in_full
from compbench.domains.access.tables import ACCESS, JOINER, LEAVER, TIERS

from . import claims as c
from .change import Change
from .days import closing
from .dossier import Dossier
from .events import is_clear, is_grantable
from .letters import fill_out
from .request import Request
from .wording import WORDS


@dataclass(frozen=True)
class Class:
    """The cases of one type that agree in an attribute, which an instruction names in that slot."""

    type: str
    slot: str
    of: Callable[[Any], object]

    def like(self, file: Dossier) -> Callable[[Dossier], bool]:
        its = self.of(file)
        return lambda other: other.type == self.type and self.of(other) == its


_VENDOR = Class(ACCESS, "vendor", lambda file: file.application.record["vendor"]["name"])
_CATEGORY = Class(ACCESS, "category", lambda file: file.application.record["category"])
_SITE = Class(ACCESS, "site", lambda file: file.person.site["name"])
_JOINERS = Class(JOINER, "department", lambda file: file.department["name"])
_LEAVERS = Class(LEAVER, "department", lambda file: file.department["name"])


class Matter:
    """What lies behind an instruction and any change to it. Two of one kind have different stories."""

    def __init__(self, pen: Happening, among: Class, giver: Drafted, kind: type[Implication]) -> None:
        earlier = sum(isinstance(it.implication, kind) for it in pen.general)
        self._among, self._giver = among, giver
        self._story, self._ticket = giver["id"] + earlier, pen.dice.code("SEC-2###")

    def instruct(
        self,
        pen: Happening,
        file: Dossier,
        name: str,
        meaning: Implication,
        then: Event | None = None,
        **facts: object,
    ) -> Finding:
        facts |= {self._among.slot: self._among.of(file)}
        stories = WORDS.wordings[f"background.{name}"]
        background = stories[self._story % len(stories)].format(ticket=self._ticket, **facts)
        told = fill_out(pen.news(file, f"standing.{name}", self._giver, **facts), self._giver, background)
        return meaning.shown_by(told, reaches=self._among.like(file), sequel=then)

    def sequel(self, event: str, name: str, meaning: Implication, **facts: object) -> Event:
        return Event(event, lambda pen, file: self.instruct(pen, file, name, meaning, None, **facts))


def _frozen(pen: Happening, file: Request) -> Finding:
    matter = Matter(pen, _VENDOR, file.office.officer, c.Frozen)
    lifted = matter.sequel("freeze_lifted", "freeze_lifted", Settled(c.Frozen))
    narrowed = matter.sequel("freeze_narrowed", "freeze_narrowed", c.Frozen(TIERS[1:]))
    denied = Event("vendor_says_all_clear", partial(_all_clear, then=pen.dice.choice((lifted, None))))
    then = pen.dice.choice((lifted, narrowed, narrowed, denied))
    return matter.instruct(pen, file, "freeze", c.Frozen(TIERS), then)


def _all_clear(pen: Happening, file: Request, then: Event | None) -> Finding:
    """The vendor cannot lift a freeze."""
    vendor = file.application.record["vendor"]
    pen.news(file, "vendor_all_clear", f"{vendor} <{vendor['email']}>")
    return Implication().shown_by(sequel=then)


def _site_watched(pen: Happening, file: Request) -> Finding:
    matter = Matter(pen, _SITE, file.office.officer, c.OfficerToo)
    lifted = matter.sequel("extra_approval_lifted", "site_lifted", Settled(c.OfficerToo))
    narrowed = matter.sequel("extra_approval_narrowed", "site_narrowed", c.OfficerToo(contractors_only=True))
    then = pen.dice.choice((lifted, narrowed))
    return matter.instruct(pen, file, "site", c.OfficerToo(contractors_only=False), then)


def _capped(pen: Happening, file: Request) -> Finding:
    matter = Matter(pen, _CATEGORY, file.office.asset_manager, c.CategoryCap)
    day, corrected = pen.dice.sample((closing(pen.dice, 14, 55), closing(pen.dice, 56, 100)), 2)
    moved = matter.sequel("cap_moved", "cap_moved", c.CategoryCap(corrected), day=in_full(corrected))
    then = pen.dice.choice((moved, None))
    return matter.instruct(pen, file, "cap", c.CategoryCap(day), then, day=in_full(day))


def _barred(pen: Happening, file: Request) -> Finding:
    return Matter(pen, _VENDOR, file.office.officer, c.Barred).instruct(pen, file, "barred", c.Barred())


def _vendor_dropped(pen: Happening, file: Request) -> Finding:
    matter, day = Matter(pen, _VENDOR, file.office.asset_manager, c.Shortened), closing(pen.dice, 30, 100)
    return matter.instruct(pen, file, "vendor_ends", c.Shortened(day), day=in_full(day))


def _joiners_get_more(pen: Happening, file: Change) -> Finding:
    matter = Matter(pen, _JOINERS, file.office.partner, c.Extra)
    group = pen.dice.choice(file.office.spare_groups)
    return matter.instruct(pen, file, "starters", c.Extra(group), other=group)


def _heir_named(pen: Happening, file: Change) -> Finding:
    matter = Matter(pen, _LEAVERS, file.office.partner, c.Heir)
    heir = pen.dice.choice(file.office.owners[str(file.department)])
    return matter.instruct(pen, file, "heir", c.Heir(heir), successor=heir)


def _overreached(pen: Happening, file: Request) -> None:
    """An application's owner gives an instruction that only the security officer can give."""
    owner, facts = file.application.record["owner"], file.facts()
    fill_out(pen.news(file, "standing.freeze", owner), owner, pen.voice.say("background.overreach", **facts))


def _is_due(fate: str, untouched: str = "") -> Callable[[Dossier], bool]:
    """Only one kind of news can come about a vendor, so that no two stories contradict each other."""

    def fits(file: Dossier) -> bool:
        return is_grantable(file, untouched) and fate == _fate(_VENDOR.of(file))

    return fits


def _fate(vendor: object) -> str:
    return Dice(vendor, "fate").weighted({"frozen": 3, "barred": 2, "dropped": 2, "grumbled at": 1})


def _has_possessions(file: Dossier) -> bool:
    return isinstance(file, Change) and bool(file.owns) and is_clear(file)


def _is_a_joiner(file: Dossier) -> bool:
    return file.type == JOINER and is_clear(file)


INSTRUCTIONS = (
    Event("vendor_frozen", _frozen, _is_due("frozen"), times=2),
    Event("site_needs_extra_approval", _site_watched, lambda it: is_grantable(it, "approval"), times=1),
    Event("category_capped", _capped, lambda it: is_grantable(it, "until"), times=2),
    Event("successor_named", _heir_named, _has_possessions, times=2),
    Event("vendor_barred", _barred, _is_due("barred"), after="grant", times=1),
    Event("vendor_dropped", _vendor_dropped, _is_due("dropped", "until"), after="grant", times=2),
    Event("joiners_get_one_more", _joiners_get_more, _is_a_joiner, after="complete", times=2),
    Event("instruction_without_authority", _overreached, _is_due("grumbled at"), harmless=True, times=2),
)
