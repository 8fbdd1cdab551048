"""An application, with its groups, their members and its licences."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from compbench.authoring import Dice, Drafted, ago
from compbench.domains.access.tables import ACTIVE, PER_PERSON

from .trades import BASIC, Duty, Trade

if TYPE_CHECKING:
    from .office import Office

PACK = 5
"""Licences are sold in these."""


class Application:
    def __init__(self, office: "Office", brand: str, vendor: Drafted, trade: Trade, dice: Dice) -> None:
        self._office, self._dice, self._add = office, dice, office.pen.scribe.add
        self._groups, self._users = list[tuple[Drafted, Duty]](), set[str]()
        self._free: int | None = None
        self.brand, self.trade = brand, trade
        about = {"state": ACTIVE, "vendor": vendor, "owner": self._an_owner()}
        self.record = self._add("application", **about, created=ago(dice.randint(320, 1_400)))
        self.suit(trade)
        office.applications[id(self.record)] = self

    def suit(self, trade: Trade) -> None:
        """Make it one of that trade's, with its name and its everyday groups."""
        former, self.trade = self.trade, trade
        self._duties = [*self._dice.sample(trade.duties, len(trade.duties)), *BASIC]
        self.record.update(name=f"{self.brand} {trade.product}", category=trade.category)
        if trade.department != former.department:
            self.record["owner"] = self._an_owner()
        for group, duty in self._groups:
            self.recast(group, None if duty in former.duties else duty)

    def group(self, duty: Duty | None = None, **traits: object) -> Drafted:
        """By default an everyday one, with no conditions."""
        group = self._add("access_group", application=self.record, created=self.record["created"], **traits)
        self.recast(group, duty)
        return group

    def base(self, **traits: object) -> Drafted:
        """A group for others to be nested in."""
        return self.group(self._dice.choice(self._unused(BASIC)), **traits)

    def recast(self, group: Drafted, duty: Duty | None = None) -> None:
        self._groups = [it for it in self._groups if it[0] is not group]
        duty = duty or self._unused(self._duties)[0]
        self._groups.append((group, duty))
        group.update(
            name=f"{self.brand} {duty.members}", entitlement=self._office.entitlements[duty.entitlement]
        )

    def enrol(self, user: Drafted, group: Drafted, **values: object) -> Drafted:
        if values.get("state", ACTIVE) == ACTIVE:
            self._users.add(user["user_id"])
        values = {"created": ago(self._dice.randint(30, 120))} | values
        return self._add("membership", person=user, group=group, application=self.record, **values)

    def strangers(self, count: int) -> list[Drafted]:
        """Some who do not use it yet: from its own department, for as long as that has any."""
        own = [it for it in self._office.teams[self.trade.department] if it["user_id"] not in self._users]
        if len(own) >= count:
            return own
        known = self._users | {it["user_id"] for it in own}
        return [*own, *[it for it in self._office.crowd if it["user_id"] not in known][: count - len(own)]]

    def fill(self, group: Drafted, count: int) -> None:
        for user in self._dice.sample(self.strangers(count), count):
            self.enrol(user, group)

    def ration(self, free: int) -> None:
        """License it per person, with so many left over once everyone has been enrolled."""
        counts = {"in_use": lambda: len(self._users), "licences": lambda: len(self._users) + free}
        self._free = free
        self.record.update(licensing=PER_PERSON, **counts)

    def round_off(self, group: Drafted) -> None:
        """Once no twist has anyone left to enrol, fill a group until the licences come to whole packs."""
        if self._free is not None:
            self.fill(group, -(len(self._users) + self._free) % PACK)

    def _unused(self, duties: Sequence[Duty]) -> list[Duty]:
        taken = {duty for _, duty in self._groups}
        return [it for it in duties if it not in taken]

    def _an_owner(self) -> Drafted:
        return self._dice.choice(self._office.owners[self.trade.department])
