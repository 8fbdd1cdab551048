"""Calls that move equipment: what all have in common, a leaver's kit, and a request."""

from collections.abc import Sequence
from datetime import datetime, time

from compbench.authoring import Clue, Dice, Drafted, ago, clue
from compbench.domains.support import calls as c
from compbench.domains.support import kit
from compbench.domains.support.decisions import PURPOSE
from compbench.domains.workplace.staff import Approver, Whereabouts

from .call import Call
from .implications import Approved
from .papers import file_leaver_form
from .site import Site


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
        self.was_opened_before_today()
        evening = datetime.combine(ago(1), time(17, self.dice.randint(10, 55)))
        work = " and ".join(f"a {type.lower()} of {'the ' * (type == kit.SHIPMENT)}{it}" for type, it in jobs)
        by = self.remark("begun", evening, work=work)
        booked = {"call": self.record, "booked_by": by, "state": state, "created": ago(1)}
        made = [
            self.scribe.add("job", type=type, **booked, model=it)
            if type == kit.SHIPMENT
            else self.scribe.add("job", type=type, **booked, device=it, batch=it.get("batch"))
            for type, it in jobs
        ]
        return clue(made[0], "state")


class Leaver(Moving):
    """The caller is their manager. `kit` begins with a laptop and an accessory."""

    kind = "leaver"

    def __init__(self, site: Site, dice: Dice) -> None:
        super().__init__(site, dice, c.LEAVER)
        self.leaver = self.record["person"] = site.person(dice, self.caller)
        self.caller["title"] = f"{self.office.department(self.caller)} team lead"
        self.kit = self.equip(self.leaver)
        self.spare_tag = site.tag()
        """For a device of theirs that may come to light during the shift."""

    @property
    def topic(self) -> str:
        return str(self.leaver)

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
        file_leaver_form(self.pen, self.office, self.record, self.leaver, self.waited)
        return [*super().write_up(late), Clue(self.record, self.leaver["user_id"])]


class Request(Moving):
    """For one accessory that the caller lacks, at a price that needs no approval."""

    kind, priorities = "request", (c.LOW,)

    def __init__(self, site: Site, dice: Dice) -> None:
        super().__init__(site, dice, c.REQUEST)
        self.own(self.caller, "Laptop")
        first = dice.choice(self.office.popular)
        alike = [it for it in self.office.cheap if it["type"] == first["type"] and it is not first]
        self.second_choice = dice.choice(alike)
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

    @property
    def thing(self) -> str:
        return "desk kit" if self.asked else str(self.wanted[0]["type"]).lower()

    @property
    def topic(self) -> str:
        return f"{self.thing} request"

    def facts(self) -> dict[str, object]:
        return super().facts() | {"thing": self.thing}

    def describe(self) -> str:
        meaning, facts = self.asked or ("model", {"model": self.wanted[0]})
        return f"{self.say(f'asked.{meaning}', **facts)} {self.say(f'need.{self.thing}')}"

    def may_ship(self, model: Drafted) -> bool:
        return super().may_ship(model) or model is self.second_choice or model is self.alternative

    def managed_by(self, *whereabouts: Whereabouts) -> Approver:
        self.boss = self.dice.choice([it for it in self.office.managers if it.whereabouts in whereabouts])
        self.site.place(self.caller, self.boss.user, self.dice)
        return self.boss

    def answered(self, by: Drafted, state: str = "Approved", age: int = 1, is_valid: bool = True) -> Clue:
        age = min(age, self.waited)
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
