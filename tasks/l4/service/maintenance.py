"""An engineer's call for a change to be booked."""

from collections.abc import Sequence
from datetime import date, timedelta

from compbench.authoring import TODAY, Clue, Dice, Drafted, ago, clue, in_full
from compbench.domains.support import calls as c

from .call import Call
from .site import Site
from .wording import story

_BENEATH = {c.ACCESS_POINT: c.SWITCH, c.SERVER: c.SWITCH, c.SERVICE: c.SERVER}
_ENGINEERS = {c.SERVER: "Systems administrator", c.SERVICE: "Application engineer"}
WEEK = timedelta(7)


class Maintenance(Call):
    """The day that it asks for is free, is far enough off, and is the item's maintenance day."""

    kind, priorities = "maintenance", (c.LOW, c.NORMAL)

    def __init__(self, site: Site, dice: Dice, item: Drafted | None = None, day: date | None = None) -> None:
        super().__init__(site, dice, c.MAINTENANCE, site.person(dice, site.office.changes))
        type = dice.choice(list(_BENEATH))
        self.item = self.record["item"] = item or site.item(dice, type, site.item(dice, _BENEATH[type]))
        self.chain: list[Drafted] = [self.item, *filter(None, [self.item["depends_on"]])]
        self.caller["title"] = _ENGINEERS.get(self.item["type"], "Network engineer")
        self._work, self._why = story(self.pen, f"work.{self.item['type']}")
        ahead = self.rules.notice + dice.randint(0, 2) if dice.chance(0.4) else dice.randint(22, 50)
        self.asks_for(day or TODAY + timedelta(ahead))

    @property
    def topic(self) -> str:
        return f"work on {self.item}"

    def facts(self) -> dict[str, object]:
        return super().facts() | {"item": self.item, "work": self._work}

    def describe(self) -> str:
        approval = self.say("said.approved", reference=self.dice.code("RFC-2###"))
        return f"{self.say('asked.day', day=in_full(self.day))} {self._why} {approval}"

    def types(self) -> list[str]:
        return [item["type"] for item in self.chain]

    def asks_for(self, day: date) -> None:
        self.day, self.item["window"] = day, c.WEEKDAYS[day.weekday()]
        self.free = day
        """The day that it would get, after the twists so far. The next is planted there."""

    def cannot_be_before(self, day: date) -> None:
        self.free = day + timedelta((c.WEEKDAYS.index(self.item["window"]) - day.weekday()) % 7)

    def freeze(self, item: Drafted, starts: date, ends: date, state: str = "Active") -> Clue:
        about = {"reason": self.say("freezes"), "created": ago(self.dice.randint(3, 30)), "state": state}
        return clue(self.scribe.add("freeze", item=item, starts=starts, ends=ends, **about), "ends")

    def booked(self, day: date, state: str = c.SCHEDULED, item: Drafted | None = None) -> Clue:
        """Another change, by default on the same item."""
        item = item or self.item
        if item is not self.item:
            item["window"] = c.WEEKDAYS[day.weekday()]
        about = {"summary": self.say(f"changes.{item['type']}"), "group": item["group"], "state": state}
        by = {"booked_by": self.dice.choice(self.office.colleagues), "created": min(day - 3 * WEEK, ago(8))}
        return clue(self.scribe.add("maintenance", item=item, day=day, **about, **by), "day")

    def write_up(self, late: bool) -> Sequence[Clue]:
        if self.dice.chance(0.4):
            self.booked(self.day - WEEK * self.dice.randint(12, 20), "Implemented")
        return [*super().write_up(late), Clue(self.record, in_full(self.day))]
