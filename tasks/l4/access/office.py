"""The people around the access desk, and the applications that everybody uses."""

from compbench.authoring import Dice, Drafted, Pen, ago
from compbench.domains.workplace.staff import Staff

from .applications import EVERYDAY, LEAST, MOST, Application
from .names import Pairs, allotments, catalogue
from .policy import Rules, publish

_DESK = "IT Operations"
_COMMON_APPLICATIONS, _OLD_VENDORS = 12, 6
_PLOTS_TO_A_VENDOR, _VENDORS_AT_A_TIME = 18, 8


class Office(Staff):
    def __init__(self, pen: Pen) -> None:
        super().__init__(pen)
        dice, world = pen.dice, pen.scribe.world
        self.officer, *self.colleagues = self.people(_DESK, 4)
        self.appoint(self.officer, "Security officer")
        for colleague in self.colleagues:
            self.appoint(colleague, "Access administrator")
        self.sites = self.every("location")
        self.departments = [it for it in self.every("department") if it["name"] != _DESK]
        teams = {it["name"]: self.people(it["name"], 99, leads=True) for it in self.departments}
        self.partner = teams["Human Resources"].pop()
        self.appoint(self.partner, "HR partner")
        self.managers = {name: team[:3] for name, team in teams.items()}
        for name, manager in ((name, it) for name, its in self.managers.items() for it in its):
            self.appoint(manager, f"{name} team lead")
        self.owners = [user for team in teams.values() for user in team[3:5]]
        self.crowd = [user for team in teams.values() for user in team[5:]]
        self.user_ids = {it for (it,) in world.store.run('SELECT user_id FROM "user"')}
        self.rules = Rules.draw(dice)
        self.handbook = publish(pen, self.rules, {"officer": self.officer, "partner": self.partner})
        self.names = allotments(dice, world.directory("user"))
        self.entitlements = self._entitlements()
        self.applications: dict[str, Application] = {}
        self._vendors: dict[int, Drafted] = {}
        self._vendor_names = Pairs(catalogue()["vendor_beginnings"], catalogue()["vendor_endings"], dice)
        common = [self._common_application() for _ in range(_COMMON_APPLICATIONS)]
        self.common_groups = [it.group() for it in common]
        """Any case's person may be in these, or be given them by a form."""
        self.spare_groups = [it.group(LEAST) for it in common]
        """No case has these until an instruction names one."""

    def vendor_for(self, place: int, dice: Dice) -> Drafted:
        """For the application of a request. However long the shift, a vendor has about a dozen."""
        return self._vendor(_OLD_VENDORS + place // _PLOTS_TO_A_VENDOR + dice.randrange(_VENDORS_AT_A_TIME))

    def old_vendor(self, dice: Dice) -> Drafted:
        """Nobody requests their applications, so no instruction about a vendor is about them."""
        return self._vendor(dice.randrange(_OLD_VENDORS))

    def _vendor(self, at: int) -> Drafted:
        if at not in self._vendors:
            dice = Dice(short := "".join(self._vendor_names[at]))
            self._vendors[at] = self.pen.scribe.add(
                "vendor",
                name=f"{short} {dice.choice(catalogue()['vendor_forms'])}",
                country=dice.choice(catalogue()["countries"]),
                email=f"support@{short.lower()}.example",
                created=ago(dice.randint(1_400, 2_000)),
            )
        return self._vendors[at]

    def _common_application(self) -> Application:
        dice = self.pen.dice
        return Application(self, next(next(self.names).applications), self.old_vendor(dice), dice)

    def _entitlements(self) -> dict[str, Drafted]:
        pairs = (*self.rules.conflicts, *self.rules.tolerated)
        duties = [LEAST, MOST, *EVERYDAY, *(duty for it in pairs for duty in (it.one, it.other))]
        add = self.pen.scribe.add
        return {
            name: add("entitlement", name=name, description=it, created=ago(1_500)) for _, name, it in duties
        }
