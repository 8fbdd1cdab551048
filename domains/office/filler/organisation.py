"""Locations, departments and support groups, before anyone works in them."""

from collections.abc import Iterator, Mapping
from itertools import cycle

from compbench.authoring import Dice, Draft
from compbench.world.standard_fields import REGIONS

from ..tables import CATEGORIES, GROUP
from .draws import GO_LIVE, distinct, sometimes
from .wording import COST_CENTRE, words

JOB_TITLES: Mapping[str, tuple[str, ...]] = {
    name: tuple(department["titles"]) for name, department in words("organisation")["departments"].items()
}


def locations(dice: Dice) -> Iterator[Draft]:
    """Each region has three offices and one more site."""
    listed, fourths = words("organisation"), dice.sample(("Data centre", "Office", "Warehouse"), len(REGIONS))
    for region, fourth in zip(REGIONS, fourths, strict=True):
        cities = dice.sample(listed["regions"][region]["cities"], 4)
        for kind, (city, country) in zip(("Office", "Office", "Office", fourth), cities, strict=True):
            yield {
                "name": f"{city} {kind.title()}",
                "region": region,
                "street": f"{dice.randint(2, 240)} {dice.choice(listed['streets'])}",
                "city": city,
                "country": country,
                "type": kind,
                "desks": dice.randrange(50, 160, 5) if kind == "Office" else sometimes(dice, 0.5, 20),
                "created": GO_LIVE,
            }


def departments(dice: Dice, locations: list[Draft]) -> Iterator[Draft]:
    offices = [location for location in locations if location["type"] == "Office"]
    listed = words("organisation")["departments"]
    cost_centres = distinct(lambda: dice.code(COST_CENTRE), len(listed))
    for name, cost_centre in zip(listed, cost_centres, strict=True):
        yield {
            "name": name,
            "cost_centre": cost_centre,
            "location": dice.choice(offices),
            "description": listed[name]["description"],
            "created": GO_LIVE,
        }


def groups(dice: Dice, domain: str) -> Iterator[Draft]:
    """Each category has a group, and two of them have a second."""
    listed, doubled = words("organisation")["groups"], dice.sample(CATEGORIES, 2)
    named = [
        (category, name)
        for category in CATEGORIES
        for name in dice.sample(listed[category]["names"], 2 if category in doubled else 1)
    ]
    dice.shuffle(named)
    for (category, name), hours in zip(named, cycle(GROUP["hours"].choices)):
        yield {
            "name": name,
            "category": category,
            "hours": hours,
            "email": f"{name.lower().replace(' ', '-')}@{domain}",
            "description": listed[category]["description"],
            "created": GO_LIVE,
        }
