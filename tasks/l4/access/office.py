"""The people around the access desk, and the applications that everybody uses."""

from compbench.authoring import Dice, Drafted, Ledger, Pen, ago
from compbench.domains.workplace.staff import Staff

from .applications import Application
from .forms import Template
from .names import Pairs, allotments, catalogue
from .policy import Rules, publish
from .trades import DUTIES, GENERAL, TRADES, Trade

_DESK = "IT Operations"
_COMMON_GROUPS, _OLD_VENDORS = 6, 6
_PLOTS_TO_A_VENDOR, _VENDORS_AT_A_TIME = 18, 8


class Office(Staff):
    def __init__(self, pen: Pen) -> None:
        super().__init__(pen)
        dice, world = pen.dice, pen.scribe.world
        self.officer, self.asset_manager, *self.colleagues = self.people(_DESK, 5)
        self.appoint(self.officer, "Security officer")
        self.appoint(self.asset_manager, "Software asset manager")
        for colleague in self.colleagues:
            self.appoint(colleague, "Access administrator")
        self.sites = [it for it in self.every("location") if it["name"].endswith("Office")]
        self.departments = [it for it in self.every("department") if it["name"] != _DESK]
        self._staff_the_departments()
        self.user_ids = {user["user_id"] for user in Ledger(world).rows("user", "user_id")}
        self.rules = Rules.draw(dice)
        posts = {"officer": self.officer, "partner": self.partner, "asset_manager": self.asset_manager}
        self.handbook = publish(pen, self.rules, posts)
        self.template = Template.draw(pen)
        self.names = allotments(dice, world.directory("user"))
        self.entitlements = {
            name: pen.scribe.add("entitlement", name=name, description=allows, created=ago(1_500))
            for _, name, allows in DUTIES
        }
        self.applications: dict[int, Application] = {}
        """By the identity of the record, since a twist may change its name."""
        self._vendors: dict[int, Drafted] = {}
        self._vendor_names = Pairs(catalogue()["vendor_beginnings"], catalogue()["vendor_endings"], dice)
        general = [self._established(it).group() for it in dice.sample(GENERAL, len(GENERAL))]
        self.common_groups = general[:_COMMON_GROUPS]
        """Any case's person may be in these, or be given them by a form."""
        self.spare_groups = general[_COMMON_GROUPS:]
        """No case has these until an event names one."""
        self.job_groups = {
            it.category: self._established(it).group(it.duties[0], department=self.department(it))
            for it in TRADES
        }
        """By category, the group that goes with its jobs."""

    def department(self, trade: Trade) -> Drafted:
        return next(it for it in self.departments if it["name"] == trade.department)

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

    def _established(self, trade: Trade) -> Application:
        dice = self.pen.dice
        it = Application(self, next(next(self.names).applications), self.old_vendor(dice), trade, dice)
        job, purpose = dice.choice(catalogue()["jobs"])
        about = {"name": f"svc-{it.brand.lower()}-{job}", "purpose": purpose, "owner": it.record["owner"]}
        self.pen.scribe.add("service_account", **about, last_used=ago(dice.randint(0, 6)), created=ago(300))
        return it

    def _staff_the_departments(self) -> None:
        """The name "" stands for the whole company."""
        self.teams = {it["name"]: self.people(it["name"], 99, leads=True) for it in self.departments}
        self.partner = self.teams["Human Resources"].pop()
        self.appoint(self.partner, "HR partner")
        self.crowd = [user for team in self.teams.values() for user in team[5:]]
        self.managers = {name: team[: min(3, len(team) - 1)] for name, team in self.teams.items()}
        self.owners = {name: self.teams[name][len(its) :][:3] for name, its in self.managers.items()}
        for name, manager in ((name, it) for name, its in self.managers.items() for it in its):
            self.appoint(manager, f"{name} team lead")
        self.teams[""], self.owners[""] = self.crowd, [self.asset_manager]
