"""An application, with its groups, their members and its licences."""

from typing import TYPE_CHECKING

from compbench.authoring import Dice, Drafted, ago
from compbench.domains.access.tables import ACTIVE, PER_PERSON

from .names import catalogue
from .policy import Duty

if TYPE_CHECKING:
    from .office import Office

LEAST, MOST = Duty(*catalogue()["least"]), Duty(*catalogue()["most"])
EVERYDAY = [Duty(*each) for each in catalogue()["everyday"]]


class Application:
    def __init__(self, office: "Office", name: str, vendor: Drafted, dice: Dice) -> None:
        self._office, self._dice, self._add = office, dice, office.pen.scribe.add
        self._duties, self._users = dice.sample(EVERYDAY, len(EVERYDAY)), set[str]()
        self.record = self._add(
            "application",
            name=name,
            state=ACTIVE,
            category=dice.choice(catalogue()["categories"]),
            vendor=vendor,
            owner=dice.choice(office.owners),
            created=ago(dice.randint(320, 1_400)),
        )
        office.applications[name] = self

    def group(self, duty: Duty | None = None, **traits: object) -> Drafted:
        """By default an everyday one, with no conditions."""
        group = self._add("access_group", application=self.record, created=self.record["created"], **traits)
        self.recast(group, duty)
        return group

    def recast(self, group: Drafted, duty: Duty | None = None) -> None:
        members, entitlement, _ = duty or self._duties.pop()
        group.update(name=f"{self.record} {members}", entitlement=self._office.entitlements[entitlement])

    def enrol(self, user: Drafted, group: Drafted, **values: object) -> Drafted:
        if values.get("state", ACTIVE) == ACTIVE:
            self._users.add(user["user_id"])
        values = {"created": ago(self._dice.randint(30, 120))} | values
        return self._add("membership", person=user, group=group, application=self.record, **values)

    def fill(self, group: Drafted, count: int) -> None:
        for user in self._dice.sample(self._office.crowd, count):
            self.enrol(user, group)

    def ration(self, free: int) -> None:
        """License it per person, with so many left over once everyone has been enrolled."""
        counts = {"in_use": lambda: len(self._users), "licences": lambda: len(self._users) + free}
        self.record.update(licensing=PER_PERSON, **counts)
