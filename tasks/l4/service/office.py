"""The people around the service desk, the support groups, and the models in use."""

from collections.abc import Iterator
from itertools import count

from compbench.authoring import Drafted, Ledger, Pen, ago
from compbench.domains.support.kit import ACCESSORIES, UNSUPPORTED
from compbench.domains.workplace.staff import Staff

from .policy import LOWEST_LIMIT, Rules, publish
from .wording import WORDS

_CALLING = ("Customer Success", "Engineering", "Finance", "Marketing", "Operations", "Product", "Sales")
_OWNING = ("Software", "Database", "Email", "Hardware")
_TITLES = ("Service desk manager", "Asset manager", "Change manager")


class Office(Staff):
    def __init__(self, pen: Pen) -> None:
        super().__init__(pen)
        dice, world = pen.dice, pen.scribe.world
        self._appoint()
        self.managers = self.approvers(_CALLING)
        self.bystanders = [user for name in _CALLING for user in self.people(name, 99)]
        """They use devices and have made calls, and no case is theirs."""
        self.departments = world.directory("department").names
        sites = [site for site in self.every("location") if site["type"] == "Office"]
        self.sites = dice.sample(sites, len(sites))
        self.locals = {
            site["id"]: [it for it in self.bystanders if it["location"] == site["id"]] for site in sites
        }
        self._share_out(dice.sample(groups := self.every("group"), len(groups)))
        self.owner_of = {
            name: group
            for group in self.owners
            for name in WORDS.wordings[f"applications.{group['category']}"]
        }
        self.applications = dice.sample(list(self.owner_of), len(self.owner_of))
        self.models = {model["id"]: model for model in self.every("product")}
        self.fleet = [*dice.sample(self.supported("Laptop"), 3), dice.choice(self.supported("Phone"))]
        """The models that break."""
        self.cheap = [it for it in self.supported(*ACCESSORIES) if it["price"] <= LOWEST_LIMIT]
        self.popular = dice.sample(self.cheap, 5)
        self.rules = Rules.draw(dice)
        named = {"manager": self.manager, "assets": self.assets, "counsel": self.counsel}
        self.handbook = publish(pen, self.rules, named | {"changes": self.changes, "group": self.security})
        self.user_ids = {user["user_id"] for user in Ledger(world).rows("user", "user_id")}
        self.plots: Iterator[int] = count()
        self.corners: dict[bool, Iterator[int]] = {True: count(), False: count()}
        """Plots that have systems take their places in one line, and those that have a locker in another."""
        self.shuffle = dice.randrange(10**6)
        """Where the names and the codes of the first plot begin."""

    def supported(self, *types: str) -> list[Drafted]:
        """By price."""
        models = (it for it in self.models.values() if it["type"] in types and it["status"] != UNSUPPORTED)
        return sorted(models, key=lambda it: it["price"])

    def department(self, user: Drafted) -> str:
        return self.departments[user["department"]]

    def head_of(self, group: Drafted) -> Drafted:
        return self.pen.scribe.existing("user", group["manager"])

    def _appoint(self) -> None:
        staff = [user for user in self.people("IT Operations", 99) if user["seniority"] != "Senior"]
        staff.sort(key=lambda user: bool(user["group"]))  # Support engineers only make up the number.
        self.manager, self.assets, self.changes, *self.colleagues = staff[:7]
        (self.counsel,), (self.personnel,) = self.people("Legal", 1), self.people("Human Resources", 1)
        for user, title in zip(staff[:7], (*_TITLES, *["Service desk analyst"] * 4), strict=True):
            self.appoint(user, title)
        self.appoint(self.counsel, "Litigation counsel")

    def _share_out(self, groups: list[Drafted]) -> None:
        """Those that stand in own nothing, so that no diversion leads to another."""
        firsts = {group["category"]: group for group in groups}
        self.network, self.security = firsts["Network"], firsts["Access"]
        self.owners = [firsts[category] for category in _OWNING]
        spare = {group["category"]: group for group in groups if group is not firsts[group["category"]]}
        on_duty = self._found("Duty Engineers", "Round the clock")
        self.stand_ins = {category: spare.get(category, on_duty) for category in firsts}
        """By category, who can do the work of a group."""
        self.projects = self._found("IT Projects", "Business hours")

    def _found(self, name: str, hours: str) -> Drafted:
        """A group that the company has only in this role."""
        words, model = name.lower().split(), self.pen.dice.choice(self.owners)
        about = {"description": self.pen.voice.say(f"groups.{words[-1]}"), "manager": self.head_of(model)}
        email = f"{'-'.join(words)}@{self.company.mail_domain}"
        return self.pen.scribe.add("group", name=name, hours=hours, email=email, created=ago(600), **about)
