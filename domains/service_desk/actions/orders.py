"""Ordering from the catalog, and cancelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from compbench.authoring import Action, ArgumentGroup, Company, Invalid, Record, Records, integer, where
from compbench.world import values
from compbench.world.tables import Field, Row

from ..order_forms import OPTION_FIELDS, options_of
from ..tables.catalog import DELIVERY

MAX_QUANTITY = 99
QUANTITY = integer("quantity", mandatory=True, default=1)


@dataclass(frozen=True)
class Line:
    """A catalog item with its options chosen, as it lies in a cart."""

    item: str
    quantity: int
    options: str
    price: int


def configure(company: Company, item: Row, chosen: Mapping[str, str]) -> Line:
    """`chosen` has the quantity and the options, as the pages spell them."""
    if not 1 <= (quantity := int(chosen["quantity"])) <= MAX_QUANTITY:
        raise Invalid({"quantity": f"Order between 1 and {MAX_QUANTITY}."})
    options = [(each, chosen.get(each.field.name, "")) for each in options_of(company, item["order_form"])]
    summary = "; ".join(f"{option.field.label}: {text}" for option, text in options if text)
    surcharge = sum(option.surcharges.get(values.parse(option.field, text), 0) for option, text in options)
    return Line(item["name"], quantity, summary, item["price"] + surcharge)


def chosen_options(summary: str) -> dict[str, str]:
    """The options by name, from the summary of them that a requested item has."""
    names = {field.label: name for name, field in OPTION_FIELDS.items()}
    chosen = (part.split(": ", 1) for part in summary.split("; ") if part)
    return {names[label]: text for label, text in chosen}


def place(records: Records, lines: Sequence[Line], delivery: Mapping[str, str]) -> Record:
    """Make one request of the lines."""
    total = values.dollars(sum(line.price * line.quantity for line in lines))
    request = records.create("request", **delivery, total=total)
    for line in lines:
        item = vars(line) | {"price": values.dollars(line.price)}
        records.create("requested_item", **delivery, **item, request=request)
    return records.read(request, "total")


def checkout_fields(company: Company) -> list[Field]:
    return [company.tables["request"][field.name] for field in DELIVERY]


def option_fields(company: Company, item: Row) -> list[Field]:
    return [option.field for option in options_of(company, item["order_form"])]


def _order(records: Records, item: Record, **chosen: str) -> Record:
    line = configure(records.company, records.row(item), chosen)
    request = place(records, [line], {field.name: chosen[field.name] for field in DELIVERY})
    told = {"quantity": str(line.quantity), "options": line.options, **request.fields}
    return Record("request", request.name, told)


def _cancel(records: Records, request: Record) -> None:
    for record in [*records.find(where("requested_item", request=request)), request]:
        records.update(record, state="Cancelled")


ORDER = Action(
    "order",
    where("catalog_item", availability="Available"),
    _order,
    f"Order 1 to {MAX_QUANTITY} of a catalog item. Options and checkout fields that are not given keep their "
    "defaults.",
    done="ordered",
    arguments=[
        QUANTITY,
        ArgumentGroup("options", lambda company: list(OPTION_FIELDS.values()), option_fields),
        ArgumentGroup("checkout", checkout_fields),
    ],
    undo="cancel_order",
    label="Open in the catalog",
    phrase="order {quantity} {record}",
    subject="item",
    hints=("stock", "unavailable"),
    page="/catalog",
)
CANCEL_ORDER = Action(
    "cancel_order",
    where("request", state="Submitted"),
    _cancel,
    "Cancel an order that is not yet approved, with every item in it.",
    done="cancelled",
    subject="request",
)
