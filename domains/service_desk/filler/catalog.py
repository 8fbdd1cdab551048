"""Catalog items, and what people have ordered."""

from collections.abc import Iterator

from compbench.authoring import Company, Dice, Draft
from compbench.domains.office.filler.draws import GO_LIVE, HISTORY, age, days, dollars, later, sometimes
from compbench.domains.office.filler.staff import Staff
from compbench.world.tables import Kind

from ..actions.orders import configure
from ..order_forms import options_of
from ..tables.property import VENDORS
from .wording import words

_REQUESTS = 250
_SHARED_WITH_ITEMS = ("state", "requested_for", "location", "cost_centre", "needed_by", "created")


def catalog_items(dice: Dice, staff: Staff, models: list[Draft]) -> list[Draft]:
    by_name = {model["name"]: model for model in models}
    items = [
        _item(dice, staff, category, name, entry, by_name[entry["model"]] if "model" in entry else None)
        for category, entries in words("catalog")["items"].items()
        for name, entry in entries.items()
    ]
    dice.shuffle(items)
    for item, day in zip(items, days(dice, len(items), GO_LIVE, HISTORY), strict=True):
        item["created"] = day
    return items


def _item(dice: Dice, staff: Staff, category: str, name: str, entry: Draft, model: Draft | None) -> Draft:
    price = model["list_price"] if model else dollars(dice, entry["price"], entry["price"] * 12 // 10)
    physical = category not in ("Services", "Software")
    if name in words("catalog")["staples"]:
        availability = "Available"
    elif model and model["status"] != "Current":
        availability = "Discontinued"
    else:
        scarce = "Out of stock" if physical else "Discontinued"
        availability = dice.choices(("Available", "Discontinued", scarce), (80, 6, 14))[0]
    return {
        "name": name,
        "category": category,
        "summary": entry["summary"],
        "price": price,
        "availability": availability,
        "vendor": sometimes(dice, 0.88, dice.choice(VENDORS)),
        "delivery_days": sometimes(dice, 0.9, dice.randint(1, 21 if price > 20_000 else 7)),
        "owner": sometimes(dice, 0.85, dice.choice(staff.groups)["manager"]),
        "order_form": model["type"] if model else entry.get("form"),
        "model": model,
        "group": sometimes(dice, 0.85, staff.group_for(dice, "Hardware" if physical else "Software")),
        "needs_approval": price > 30_000 or dice.chance(0.15),
        "returnable": physical and dice.chance(0.75),
    }


def requests(dice: Dice, staff: Staff) -> Iterator[Draft]:
    for day in days(dice, _REQUESTS):
        user = staff.colleague(dice, day)
        recent = {"Submitted": 5, "Approved": 4, "Cancelled": 1}
        older = {"Delivered": 16, "Approved": 1, "Cancelled": 3}
        yield {
            "state": dice.weighted(recent if age(day) < 75 else older),
            "requested_for": user,
            "location": sometimes(dice, 0.85, user["location"]),
            "cost_centre": sometimes(dice, 0.75, user["department"]["cost_centre"]),
            "needed_by": sometimes(dice, 0.6, later(dice, day, 7, 45)),
            "opened_by": dice.choices((user, user["manager"] or user, staff.clerk), (7, 2, 1))[0],
            "total": 0,
            "created": day,
        }


def requested_items(
    dice: Dice, company: Company, requests: list[Draft], items: list[Draft]
) -> Iterator[Draft]:
    """Fill each request, and add up its total."""
    available = [item for item in items if item["availability"] == "Available"]
    for request in requests:
        for item in dice.sample(available, dice.weighted({1: 77, 2: 18, 3: 5})):
            quantity = dice.randint(1, 10) if item["price"] < 5_000 else dice.weighted({1: 8, 2: 1, 3: 1})
            line = configure(company, item, {"quantity": str(quantity), **_options(dice, company, item)})
            request["total"] += line.price * line.quantity
            yield {
                **{name: request[name] for name in _SHARED_WITH_ITEMS},
                "request": request,
                "item": item,
                "quantity": line.quantity,
                "price": line.price,
                "options": line.options or None,
            }


def _options(dice: Dice, company: Company, item: Draft) -> dict[str, str]:
    chosen = {}
    for option in options_of(company, item["order_form"]):
        field = option.field
        if field.kind is not Kind.TEXT:
            chosen[field.name] = dice.choice(field.choices or ("Yes", "No"))
        elif dice.chance(0.35):
            chosen[field.name] = dice.choice(words("catalog")["typed_options"][field.name])
    return chosen
