"""The corner of the company in which one plot is set: its people, its systems and its locker.

No two plots share any of these, so what is done in one changes no other."""

from collections.abc import Iterator
from datetime import date, timedelta

from compbench.authoring import TODAY, Dice, Drafted
from compbench.domains.office.filler.names import Name, enrol
from compbench.domains.office.filler.organisation import JOB_TITLES
from compbench.domains.office.filler.wording import words
from compbench.domains.support.calls import ACCESS_POINT, SERVER, SERVICE, SWITCH, WEEKDAYS
from compbench.domains.support.kit import IN_USE, OWNED

from .corner import Corner
from .office import Office
from .policy import LOWEST_LIMIT

_NAMES, _CODES = 16, 128
"""How many each plot may use."""
_STRIDE = 611_953
"""A prime, so that steps of this length scatter and never meet."""
_PREFIXES = {ACCESS_POINT: "AP", SWITCH: "SW"}
_PURPOSES = {"Software": "app", "Database": "db"}
"""Of servers, by the category of the group that runs them."""


def days_ago(days: int) -> date:
    return TODAY - timedelta(days)


def particulars(dice: Dice, model: Drafted, user: Drafted | None) -> dict[str, object]:
    """Of a device that is in use and in warranty."""
    delivered, serial = days_ago(dice.randint(200, 1_000)), str(dice.randrange(2 * 10**7, 9 * 10**7))
    what = {"type": model["type"], "model": model, "serial": serial, "ownership": OWNED}
    dates = {"created": delivered, "warranty_end": delivered + timedelta(1_095)}
    return {**what, **dates, "user": user, "state": IN_USE}


class Site:
    def __init__(self, office: Office, dice: Dice, has_systems: bool) -> None:
        self.office, self._scribe, plot = office, office.pen.scribe, next(office.plots)
        self._corner = Corner(next(office.corners[has_systems]), office.sites, office.applications, dice)
        self.location = self._corner.location
        places = (office.shuffle + _STRIDE * at for at in range(plot * _CODES, (plot + 1) * _CODES))
        self._codes = (100_000 + place % 900_000 for place in places)
        self._names = self._free_names(plot)
        self.calls: list[Drafted] = []
        self._locker: Drafted | None = None
        self.lines: dict[str, Drafted] = {}
        """The locker's stock, by model."""

    def person(self, dice: Dice, manager: Drafted, name: Name | None = None) -> Drafted:
        """In their manager's department."""
        office, began = self.office, days_ago(dice.randint(500, 1_700))
        person = enrol(name or next(self._names), office.user_ids, office.company.mail_domain)
        office.user_ids.add(person.user_id)
        user = self._scribe.add("user", **vars(person), name=f"{person.first_name} {person.last_name}")
        user.update(location=self.location, employment_type="Employee", start_date=began, created=began)
        self.place(user, manager, dice)
        return user

    def place(self, user: Drafted, manager: Drafted, dice: Dice) -> None:
        title = dice.choice(JOB_TITLES[self.office.department(manager)])
        user.update(manager=manager, department=manager["department"], title=title)

    def tag(self) -> str:
        return f"HW-{next(self._codes)}"

    def device(self, dice: Dice, model: Drafted, user: Drafted | None, **values: object) -> Drafted:
        return self._scribe.add("device", tag=self.tag(), **particulars(dice, model, user) | values)

    def item(self, dice: Dice, type: str, depends_on: Drafted | None = None) -> Drafted:
        office = self.office
        if type == SERVICE:
            application, name = self._corner.service()
            group = office.owner_of[application]
        elif type == SERVER:
            group = dice.choice([it for it in office.owners if it["category"] in _PURPOSES])
            name = self._corner.server(_PURPOSES[group["category"]])
        else:
            group, name = office.network, self._corner.network_device(_PREFIXES[type])
        return self._scribe.add(
            "equipment",
            name=name,
            type=type,
            depends_on=depends_on,
            group=group,
            location=self.location,
            window=dice.choice(WEEKDAYS),
            created=days_ago(dice.randint(400, 1_700)),
        )

    def locker(self, dice: Dice) -> Drafted:
        if self._locker is None:
            name, installed = self._corner.locker, days_ago(dice.randint(400, 1_700))
            self._locker = self._scribe.add("locker", name=name, location=self.location, created=installed)
        return self._locker

    def stock(self, dice: Dice, model: Drafted) -> Drafted:
        """The locker's line for a model. A new one has enough to spare for every case of the plot."""
        if model["name"] not in self.lines:
            level = 1 if model["price"] > LOWEST_LIMIT else dice.randint(1, 3)
            counts = {"on_hand": level + 3, "target": level + dice.randint(3, 5)}
            self.lines[model["name"]] = self._scribe.add(
                "stock", locker=self.locker(dice), model=model, reorder_level=level, on_order=0, **counts
            )
        return self.lines[model["name"]]

    def _free_names(self, plot: int) -> Iterator[Name]:
        firsts, lasts = words("names")["first"], words("names")["last"]
        staff = self._scribe.world.directory("user")
        for at in range(plot * _NAMES, (plot + 1) * _NAMES):
            first, last = divmod(
                (self.office.shuffle + _STRIDE * at) % (len(firsts) * len(lasts)), len(lasts)
            )
            if f"{firsts[first]} {lasts[last]}" not in staff:
                yield firsts[first], lasts[last]
