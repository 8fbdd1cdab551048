"""Ordering from the catalog, and cancelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from compbench.world import values
from compbench.world.order_forms import OPTION_LABELS
from compbench.world.query import where
from compbench.world.records import Invalid, Refused, World
from compbench.world.roles import SYSTEM
from compbench.world.schema import Field, Row, Value, integer
from compbench.world.selection import select
from compbench.world.tables.catalog import DELIVERY

MAX_QUANTITY = 99
QUANTITY = integer("quantity", mandatory=True, default=1)


@dataclass(frozen=True)
class Line:
    """A catalog item with its options chosen, as it lies in a cart."""

    item: str
    quantity: int
    options: str
    price: int


def configure(world: World, item: Row, texts: Mapping[str, str]) -> Line:
    """Choose the quantity and options of a catalog item. What `texts` leaves out keeps its default."""
    world.require("order", "catalog_item")
    if item["availability"] != "Available":
        raise Refused(f"{item['name']} is {item['availability'].lower()} and cannot be ordered.")
    options = world.company.options(item["order_form"])
    chosen = _read([QUANTITY, *(option.field for option in options)], texts)
    quantity = int(chosen["quantity"] or 0)
    if not 1 <= quantity <= MAX_QUANTITY:
        raise Invalid({"quantity": f"Order between 1 and {MAX_QUANTITY}."})
    shown = {option.field.label: values.show(option.field, chosen[option.field.name]) for option in options}
    summary = "; ".join(f"{label}: {text}" for label, text in shown.items() if text)
    surcharge = sum(option.surcharges.get(chosen[option.field.name], 0) for option in options)
    return Line(item["name"], quantity, summary, item["price"] + surcharge)


def chosen_options(summary: str) -> dict[str, str]:
    """The options by name, from the summary of them that a requested item has."""
    names = {label: name for name, label in OPTION_LABELS.items()}
    chosen = (part.split(": ", 1) for part in summary.split("; ") if part)
    return {names[label]: text for label, text in chosen}


def _read(fields: Sequence[Field], texts: Mapping[str, str]) -> dict[str, Value]:
    chosen = {field.name: field.default for field in fields}
    complaints = {name: "This item has no such option." for name in texts if name not in chosen}
    for field in fields:
        try:
            if field.name in texts:
                chosen[field.name] = values.parse(field, texts[field.name])
            if field.mandatory and chosen[field.name] is None:
                complaints[field.name] = "This field is mandatory."
        except values.BadValue as error:
            complaints[field.name] = str(error)
    if complaints:
        raise Invalid(complaints)
    return chosen


def place(world: World, lines: Sequence[Line], delivery: Mapping[str, str]) -> Row:
    """Make one request of the lines."""
    world.require("order", "catalog_item")
    if not lines:
        raise Refused("The cart is empty.")
    if strange := delivery.keys() - {field.name for field in DELIVERY}:
        raise Invalid(dict.fromkeys(sorted(strange), "An order has no such field."))
    system = world.acting_as(SYSTEM)
    total = sum(line.price * line.quantity for line in lines)
    request = system.create("request", {**delivery, "total": values.dollars(total)})
    for line in lines:
        item = {"item": line.item, "quantity": str(line.quantity), "options": line.options}
        price = values.dollars(line.price)
        system.create("requested_item", {**delivery, **item, "price": price, "request": request["number"]})
    return request


def cancel(world: World, id: int) -> None:
    world.require("order", "catalog_item")
    request, system = world.get("request", id), world.acting_as(SYSTEM)
    if request["state"] != "Submitted":
        raise Refused(f"{request['number']} is already {request['state'].lower()}.")
    for item in select(world, where("requested_item", request=request["number"])):
        system.update("requested_item", item["id"], {"state": "Cancelled"})
    system.update("request", id, {"state": "Cancelled"})
