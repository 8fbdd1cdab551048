"""The security officer's standing instructions. Each reaches a class of cases, of which its own is one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from compbench.authoring import Dice, Event, Finding, Happening, Implication, Settled, implied, in_full
from compbench.domains.access.tables import ACCESS, JOINER, LEAVER, TIERS

from . import claims as c
from .change import Change
from .days import ahead
from .dossier import Dossier
from .events import is_clear, is_grantable
from .request import Request


@dataclass(frozen=True)
class Class:
    """The cases of one type that agree in an attribute, which an instruction names in that slot."""

    type: str
    slot: str
    of: Callable[[Any], object]

    def like(self, file: Dossier) -> Callable[[Dossier], bool]:
        return lambda other: other.type == self.type and self.of(other) == self.of(file)

    def instruct(
        self,
        pen: Happening,
        file: Dossier,
        name: str,
        meaning: Implication,
        then: Event | None = None,
        **facts: object,
    ) -> Finding:
        told = pen.news(file, f"standing.{name}", file.office.officer, **{self.slot: self.of(file)}, **facts)
        return meaning.shown_by(told, reaches=self.like(file), sequel=then)


_VENDOR = Class(ACCESS, "vendor", lambda file: str(file.application.record["vendor"]))
_CATEGORY = Class(ACCESS, "category", lambda file: file.application.record["category"])
_SITE = Class(ACCESS, "site", lambda file: str(file.person.site))
_JOINERS = Class(JOINER, "department", lambda file: str(file.department))
_LEAVERS = Class(LEAVER, "department", lambda file: str(file.department))


def _next(pen: Happening, file: Dossier, kind: type[Implication], *sequels: Event | None) -> Event | None:
    """One that repeats an instruction has no sequel, so that no class has two threads of changes."""
    earlier: Sequence[Finding] = [it for it in pen.general if it.reaches and it.reaches(file)]
    return None if implied(earlier, kind) else pen.dice.choice(sequels)


def _lifting(event: str, among: Class, name: str, kind: type[Implication]) -> Event:
    return Event(event, lambda pen, file: among.instruct(pen, file, name, Settled(kind)))


_FREEZE_LIFTED = _lifting("freeze_lifted", _VENDOR, "freeze_lifted", c.Frozen)
_SITE_CLEARED = _lifting("extra_approval_lifted", _SITE, "site_lifted", c.OfficerToo)
_CAP_LIFTED = _lifting("cap_lifted", _CATEGORY, "cap_lifted", c.CategoryCap)
_HEIR_LIFTED = _lifting("named_successor_lifted", _LEAVERS, "heir_lifted", c.Heir)


def _frozen(pen: Happening, file: Request) -> Finding:
    narrowed, denied = Event("freeze_narrowed", _freeze_narrowed), Event("vendor_says_all_clear", _all_clear)
    then = _next(pen, file, c.Frozen, _FREEZE_LIFTED, narrowed, narrowed, denied)
    return _VENDOR.instruct(pen, file, "freeze", c.Frozen(TIERS), then)


def _freeze_narrowed(pen: Happening, file: Request) -> Finding:
    then = pen.dice.choice((_FREEZE_LIFTED, None))
    return _VENDOR.instruct(pen, file, "freeze_narrowed", c.Frozen(TIERS[1:]), then)


def _all_clear(pen: Happening, file: Request) -> Finding:
    """The vendor cannot lift a freeze."""
    vendor = file.application.record["vendor"]
    pen.news(file, "standing.freeze_lifted", f"{vendor} <{vendor['email']}>", vendor=vendor)
    return Implication().shown_by(sequel=pen.dice.choice((_FREEZE_LIFTED, None)))


def _site_watched(pen: Happening, file: Request) -> Finding:
    then = _next(pen, file, c.OfficerToo, _SITE_CLEARED, Event("extra_approval_narrowed", _site_narrowed))
    return _SITE.instruct(pen, file, "site", c.OfficerToo(contractors_only=False), then)


def _site_narrowed(pen: Happening, file: Request) -> Finding:
    return _SITE.instruct(pen, file, "site_narrowed", c.OfficerToo(contractors_only=True), _SITE_CLEARED)


def _capped(pen: Happening, file: Request) -> Finding:
    moved = Event("cap_moved", lambda pen, file: _cap(pen, file, _CAP_LIFTED))
    return _cap(pen, file, _next(pen, file, c.CategoryCap, _CAP_LIFTED, moved))


def _cap(pen: Happening, file: Request, then: Event | None) -> Finding:
    day = ahead(pen.dice, 14, 100)
    return _CATEGORY.instruct(pen, file, "cap", c.CategoryCap(day), then, day=in_full(day))


def _barred(pen: Happening, file: Request) -> Finding:
    return _VENDOR.instruct(pen, file, "barred", c.Barred())


def _vendor_dropped(pen: Happening, file: Request) -> Finding:
    day: date = ahead(Dice(_VENDOR.of(file), file.office.officer), 14, 100)  # the same if it is told twice
    return _VENDOR.instruct(pen, file, "vendor_ends", c.Shortened(day), day=in_full(day))


def _joiners_get_more(pen: Happening, file: Change) -> Finding:
    group = Dice(file.department, file.office.officer).choice(file.office.spare_groups)
    return _JOINERS.instruct(pen, file, "starters", c.Extra(group), other=group)


def _heir_named(pen: Happening, file: Change) -> Finding:
    heir, then = pen.dice.choice(file.office.owners), _next(pen, file, c.Heir, _HEIR_LIFTED, None)
    return _LEAVERS.instruct(pen, file, "heir", c.Heir(heir), then, successor=heir)


def _overreached(pen: Happening, file: Request) -> None:
    """An application's owner gives an instruction that only the security officer can give."""
    name, among = pen.dice.choice((("freeze", _VENDOR), ("vendor_ends", _VENDOR), ("cap", _CATEGORY)))
    facts = {among.slot: among.of(file), "day": in_full(ahead(pen.dice, 14, 100))}
    pen.news(file, f"standing.{name}", pen.dice.choice(file.office.owners), **facts)


def _has_possessions(file: Dossier) -> bool:
    return isinstance(file, Change) and bool(file.owns) and is_clear(file)


INSTRUCTIONS = (
    Event("vendor_frozen", _frozen, is_grantable, times=12),
    Event("site_needs_extra_approval", _site_watched, lambda it: is_grantable(it, "approval"), times=4),
    Event("category_capped", _capped, lambda it: is_grantable(it, "until"), times=4),
    Event("successor_named", _heir_named, _has_possessions, times=4),
    Event("vendor_barred", _barred, is_grantable, after="grant", times=6),
    Event("vendor_dropped", _vendor_dropped, lambda it: is_grantable(it, "until"), after="grant", times=6),
    Event(
        "joiners_get_one_more",
        _joiners_get_more,
        lambda it: it.type == JOINER and is_clear(it),
        after="complete",
        times=4,
    ),
    Event("instruction_without_authority", _overreached, is_grantable, harmless=True),
)
