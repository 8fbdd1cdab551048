"""An engineer's call for a change to be booked."""

from collections.abc import Sequence
from datetime import date, timedelta

from compbench.authoring import TODAY, Clue, Dice, Drafted, ago, clue, in_full
from compbench.domains.support import calls as c

from .call import Call
from .site import Site

_BENEATH = {c.ACCESS_POINT: c.SWITCH, c.SERVER: c.SWITCH, c.SERVICE: c.SERVER}
WEEK = timedelta(7)


class Maintenance(Call):
    """The day that it asks for is free, is far enough off, and is the item's maintenance day."""

    def __init__(self, site: Site, dice: Dice, like: "Maintenance | None" = None) -> None:
        """With `like`, it is for the same item."""
        super().__init__(site, dice, c.MAINTENANCE, site.person(dice, site.office.changes))
        self.item: Drafted
        self.day: date
        if like:
            self.item, self.day = like.item, like.day
        else:
            type = dice.choice(list(_BENEATH))
            self.item = site.item(dice, type, site.item(dice, _BENEATH[type]))
            self.asks_for(TODAY + timedelta(dice.randint(22, 50)))
        self.record["item"], self._work = self.item, self.pen.voice.say("changes")

    def facts(self) -> dict[str, object]:
        return super().facts() | {"item": self.item, "work": self._work}

    def describe(self) -> str:
        return self.say("asked.day", day=in_full(self.day))

    def types(self) -> tuple[str, str]:
        """Of the item, and of what it depends on."""
        return self.item["type"], self.item["depends_on"]["type"]

    def asks_for(self, day: date) -> None:
        self.day, self.item["window"] = day, c.WEEKDAYS[day.weekday()]

    def freeze(self, item: Drafted, starts: date, ends: date, state: str = "Active") -> Clue:
        about = {"reason": self.say("freezes"), "created": ago(self.dice.randint(3, 30)), "state": state}
        return clue(self.scribe.add("freeze", item=item, starts=starts, ends=ends, **about), "ends")

    def booked(self, day: date, state: str = c.SCHEDULED) -> Clue:
        """Another change on the item."""
        about = {"summary": self.say("changes"), "group": self.item["group"], "state": state, "day": day}
        by = {"booked_by": self.dice.choice(self.office.colleagues), "created": min(day, ago(8))}
        return clue(self.scribe.add("maintenance", item=self.item, **about, **by), "day")

    def write_up(self, late: bool) -> Sequence[Clue]:
        if self.dice.chance(0.4):
            self.booked(self.day - WEEK * self.dice.randint(12, 20), "Implemented")
        return [*super().write_up(late), Clue(self.record, in_full(self.day))]
