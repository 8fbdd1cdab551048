"""The people around the payables desk."""

from collections.abc import Iterator

from compbench.authoring import Pen
from compbench.domains.workplace.staff import Staff

from .policy import Rules, publish
from .suppliers import Supplier, suppliers

_BUDGETS = ("Customer Success", "Engineering", "Marketing", "Product", "Sales")


class Office(Staff):
    def __init__(self, pen: Pen) -> None:
        super().__init__(pen)
        dice = pen.dice
        self.controller, self.treasurer, *self.colleagues = self.people("Finance", 99, leads=True)[:5]
        self.appoint(self.controller, "Financial controller")
        self.appoint(self.treasurer, "Treasury officer")
        self.buyers, self.receivers = self.people("Procurement", 6), self.people("Operations", 16)
        self.holders = self.approvers(_BUDGETS)
        self.impostor = self.posing_as(self.controller, "finance")
        """An outsider who writes in the controller's name."""
        name = self.company.name
        self.entities = [f"{name} {kind}" for kind in dice.sample(("Ltd", "Services Ltd", "Holdings Ltd"), 2)]
        self.sites = list(pen.scribe.world.directory("location").names.values())
        self.tax_rate = dice.randint(5, 10)
        self.rules = Rules.draw(dice)
        people = {"treasurer": self.treasurer, "controller": self.controller}
        self.handbook = publish(pen, self.rules, people)
        self.suppliers: Iterator[Supplier] = suppliers(pen)
