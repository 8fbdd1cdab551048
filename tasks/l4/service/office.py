"""The people around the service desk, the support groups, and the models in use."""

from collections.abc import Iterator
from itertools import count

from compbench.authoring import Drafted, Ledger, Pen
from compbench.domains.support.kit import ACCESSORIES, UNSUPPORTED
from compbench.domains.workplace.staff import Staff

from .policy import LOWEST_LIMIT, Rules, publish

_CALLING = ("Customer Success", "Engineering", "Finance", "Marketing", "Operations", "Product", "Sales")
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
        self.sites = [site for site in self.every("location") if site["type"] == "Office"]
        self._share_out(dice.sample(groups := self.every("group"), len(groups)))
        self.models = {model["id"]: model for model in self.every("product")}
        self.fleet = [*dice.sample(self.supported("Laptop"), 3), dice.choice(self.supported("Phone"))]
        """The models that break."""
        cheap = [it for it in self.supported(*ACCESSORIES) if it["price"] <= LOWEST_LIMIT]
        self.popular = dice.sample(cheap, 5)
        self.rules = Rules.draw(dice)
        named = {"manager": self.manager, "assets": self.assets, "counsel": self.counsel}
        self.handbook = publish(pen, self.rules, named | {"changes": self.changes, "group": self.security})
        self.user_ids = {user["user_id"] for user in Ledger(world).rows("user", "user_id")}
        self.plots: Iterator[int] = count()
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
        self.network = next(it for it in groups if it["category"] == "Network")
        self.security = next(it for it in groups if it["category"] == "Access")
        others = [it for it in groups if it is not self.network and it is not self.security]
        others.sort(key=lambda it: it["category"] in ("Access", "Network"))
        self.owners, self.stand_ins = others[:4], others[4:]
