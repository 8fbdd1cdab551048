"""Calls that move equipment: a broken device, a leaver's kit, and a request."""

from collections.abc import Sequence
from datetime import date, timedelta

from compbench.authoring import Clue, Dice, Drafted, ago, clue
from compbench.domains.support import calls as c
from compbench.domains.support import kit
from compbench.domains.support.decisions import PURPOSE
from compbench.domains.workplace.staff import Approver, Whereabouts

from .call import Call
from .implications import Approved, Repairable
from .papers import file_agreement, file_leaver_form
from .site import Site, days_ago

_PLAIN_BATCH = 3
"""The most units that a batch has if nothing is planted in it."""


class Moving(Call):
    """It has a locker."""

    def __init__(self, site: Site, dice: Dice, category: str) -> None:
        super().__init__(site, dice, category)
        self.record["locker"] = site.locker(dice)
        site.stock(dice, dice.choice(self.office.popular))
        self.wanted: list[Drafted] = []
        """The models that it would ship, if it shipped anything."""

    @property
    def holder(self) -> Drafted:
        """Whose equipment it is about."""
        return self.caller

    def people(self) -> list[Drafted]:
        """Those whose devices it may take away."""
        return []

    def may_ship(self, model: Drafted) -> bool:
        return any(it is model for it in self.wanted)

    def wants(self, *models: Drafted) -> None:
        """The locker then stocks them."""
        self.wanted = list(models)
        for model in models:
            self.site.stock(self.dice, model)

    def own(self, user: Drafted | None, type: str, **values: object) -> Drafted:
        return self.site.device(self.dice, self.dice.choice(self.office.supported(type)), user, **values)

    def begun(self, *jobs: tuple[str, Drafted], state: str = kit.BOOKED) -> Clue:
        """A colleague has booked these, each a type and a device or a model. The clue is the first."""
        booked = {"call": self.record, "booked_by": self.remark("begun"), "state": state, "created": ago(1)}
        made = [
            self.scribe.add("job", type=type, **booked, model=it)
            if type == kit.SHIPMENT
            else self.scribe.add("job", type=type, **booked, device=it, batch=it.get("batch"))
            for type, it in jobs
        ]
        return clue(made[0], "state")


class Broken(Moving):
    """Its device came in a batch with others, and is in warranty or is `worn`."""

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

    def facts(self) -> dict[str, object]:
        return super().facts() | {"type": self.device["type"].lower(), "batch": self.batch}

    def describe(self) -> str:
        return self.say("asked.broken")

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


class Leaver(Moving):
    """The caller is their manager. `kit` begins with a laptop and an accessory."""

    def __init__(self, site: Site, dice: Dice) -> None:
        super().__init__(site, dice, c.LEAVER)
        self.leaver = self.record["person"] = site.person(dice, self.caller)
        self.kit = self.equip(self.leaver)

    def facts(self) -> dict[str, object]:
        return super().facts() | {"leaver": self.leaver}

    def describe(self) -> str:
        return self.say("asked.leaver")

    @property
    def holder(self) -> Drafted:
        return self.leaver

    def people(self) -> list[Drafted]:
        return [self.leaver]

    def equip(self, person: Drafted) -> list[Drafted]:
        dice = self.dice
        if dice.chance(0.3):
            self.own(person, dice.choice(("Laptop", "Phone")), state=kit.RETIRED)
        more = dice.sample(("Phone", "Tablet", "Headset"), dice.weighted({0: 5, 1: 4, 2: 1}))
        return [self.own(person, type) for type in ("Laptop", dice.choice(("Monitor", "Dock")), *more)]

    def write_up(self, late: bool) -> Sequence[Clue]:
        file_leaver_form(self.pen, self.office, self.record, self.leaver)
        return [*super().write_up(late), Clue(self.record, self.leaver["user_id"])]


class Request(Moving):
    """For one accessory that the caller lacks, at a price that needs no approval."""

    def __init__(self, site: Site, dice: Dice) -> None:
        super().__init__(site, dice, c.REQUEST)
        self.own(self.caller, "Laptop")
        first, self.second_choice = dice.sample(self.office.popular, 2)
        self.wants(self.second_choice)
        self.wants(first)
        self.asked: tuple[str, dict[str, object]] | None = None
        """What the caller wrote, if that is not just the model that is wanted."""
        self.alternative: Drafted | None = None
        """What the approver will agree to, if that is not what is wanted."""
        self.refuses = False

    @property
    def approver(self) -> Drafted:
        return self.boss.acting or self.office.manager

    def describe(self) -> str:
        meaning, facts = self.asked or ("model", {"model": self.wanted[0]})
        return self.say(f"asked.{meaning}", **facts)

    def may_ship(self, model: Drafted) -> bool:
        return super().may_ship(model) or model is self.second_choice or model is self.alternative

    def managed_by(self, *whereabouts: Whereabouts) -> Approver:
        self.boss = self.dice.choice([it for it in self.office.managers if it.whereabouts in whereabouts])
        self.site.place(self.caller, self.boss.user, self.dice)
        return self.boss

    def answered(self, by: Drafted, state: str = "Approved", age: int = 1, is_valid: bool = True) -> Clue:
        what = {"subject": lambda: str(self.record), "purpose": PURPOSE, "created": ago(age)}
        answer = {
            "approver": by,
            "state": state,
            "answered": ago(age),
            "comment": self.say(f"comment.{state}"),
        }
        if is_valid and state == "Approved":
            self.given.append(Approved())
        return Clue(self.scribe.add("approval", **what, **answer), str(by))
