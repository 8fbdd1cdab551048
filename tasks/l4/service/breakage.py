"""A call about a broken device, and the batch that it came in."""

from collections.abc import Sequence
from datetime import date, timedelta

from compbench.authoring import Clue, Dice, Drafted, ago, clue
from compbench.domains.support import calls as c
from compbench.domains.support import kit

from .equipment import Moving
from .implications import Repairable
from .papers import file_agreement
from .site import Site, days_ago

_PLAIN_BATCH = 3
"""The most units that a batch has if nothing is planted in it."""


class Broken(Moving):
    """Its device came in a batch with others, and is in warranty or is `worn`."""

    kind, priorities = "broken", (c.HIGH, c.NORMAL)

    def __init__(self, site: Site, dice: Dice, worn: bool, like: "Broken | None" = None) -> None:
        """With `like`, it is of the same batch."""
        super().__init__(site, dice, c.BROKEN)
        self.is_worn = worn
        self.given.append(Repairable(not worn))
        self.batch: Drafted
        self.units: list[Drafted]
        self.clauses: dict[str, str] = {}
        self._agreements: list[tuple[Drafted, list[Drafted], dict[str, str]]] = []
        if like:
            self.batch, self.units = like.batch, like.units
            self.device = self.unit(self.caller)
            self.wants(self.device["model"])
        else:
            self.buy(dice.choice(self.office.fleet), worn)
        self.record["device"] = self.device
        if dice.chance(0.5):
            self.own(self.caller, dice.choice(kit.ACCESSORIES))

    @property
    def topic(self) -> str:
        return f"faulty {self.device['type'].lower()}"

    def facts(self) -> dict[str, object]:
        return super().facts() | {"type": self.device["type"].lower(), "batch": self.batch}

    def describe(self) -> str:
        return f"{self.say('asked.broken')} {self.say('said.broken')}"

    def people(self) -> list[Drafted]:
        may_all_go = len(self.units) > _PLAIN_BATCH or len(self.units) == self.rules.batch
        return [unit["user"] for unit in self.units if unit["user"]] if may_all_go else [self.caller]

    def buy(self, model: Drafted, worn: bool) -> None:
        """A new batch, of which the caller has one."""
        dice = self.dice
        delivered = days_ago(1_095 + (dice.randint(40, 400) if worn else -dice.randint(40, 500)))
        vendor = self.pen.voice.say("vendors")
        self.batch = self.scribe.add("batch", model=model, vendor=vendor, created=delivered)
        self.units, self.clauses = [], {}
        self._agreements.append((self.batch, self.units, self.clauses))
        self.device = self.unit(self.caller)
        for _ in range(dice.randrange(1, _PLAIN_BATCH)):
            self.unit(self.bystander())
        self.wants(model)

    def unit(self, user: Drafted | None, **values: object) -> Drafted:
        """Another of the batch."""
        batch, delivered = self.batch, self.batch["created"]
        ends = self.units[0]["warranty_end"] if self.units else delivered + timedelta(1_095)
        about = {"batch": batch, "created": delivered, "warranty_end": ends, **values}
        if self.units:  # They left the factory together, and were handed out in no order.
            taken, first = {unit["serial"] for unit in self.units}, int(self.units[0]["serial"])
            near = [str(it) for it in range(first - 20, first + 20) if str(it) not in taken]
            about["serial"] = self.dice.choice(near)
        self.units.append(unit := self.site.device(self.dice, batch["model"], user, **about))
        return unit

    def warranty_ends(self, day: date) -> Clue:
        self.batch["created"] = delivered = day - timedelta(1_095)
        for unit in self.units:
            unit.update(warranty_end=day, created=delivered)
        return clue(self.device, "warranty_end")

    def clause(self, heading: str, meaning: str, **facts: object) -> Clue:
        self.clauses[heading] = self.say(f"clause.{meaning}", **facts)
        return Clue(self.batch, self.clauses[heading])

    def repaired(self, unit: Drafted, state: str = kit.DONE) -> Clue:
        by, day = self.dice.choice(self.office.colleagues), ago(self.dice.randint(10, 250))
        about = {"device": unit, "batch": self.batch, "state": state, "booked_by": by, "created": day}
        return clue(self.scribe.add("job", type=kit.REPAIR, **about), "device")

    def write_up(self, late: bool) -> Sequence[Clue]:
        if self.dice.chance(0.5) and "fate" not in self.touched:
            for _ in range((self.rules.repairs or 6) - 1):
                self.repaired(self.device)
        for batch, units, clauses in self._agreements:
            accidents = self.dice.choice(("clause.accidents", "clause.no_accidents"))
            usual = {"Repairs": self.say("clause.standard"), "Accidents": self.say(accidents)}
            file_agreement(self.pen, batch, len(units), usual | clauses)
        return super().write_up(late)
