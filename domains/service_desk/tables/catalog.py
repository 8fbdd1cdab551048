"""What can be ordered, and what has been."""

from compbench.authoring import Table, boolean, choice, day, integer, money, paragraph, reference, text
from compbench.world.standard_fields import CLERK_ID, CREATED, number

from ..order_forms import ORDER_FORMS
from .property import VENDORS

CATALOG_CATEGORIES = (
    "Accessories",
    "Computers",
    "Furniture",
    "Mobile",
    "Office supplies",
    "Services",
    "Software",
)

CATALOG_ITEM = Table(
    "catalog_item",
    "Catalog item",
    "Catalog items",
    main=(
        text("name", mandatory=True, unique=True),
        choice("category", CATALOG_CATEGORIES, mandatory=True),
        text("summary", label="Short description"),
        money("price", mandatory=True),
        choice("availability", ("Available", "Discontinued", "Out of stock"), mandatory=True),
        choice("vendor", VENDORS),
        integer("delivery_days"),
        reference("owner", "user"),
    ),
    tabs={
        "Fulfilment": (
            choice("order_form", tuple(ORDER_FORMS)),
            reference("model", "model"),
            reference("group", "group", label="Fulfilment group"),
            boolean("needs_approval"),
            boolean("returnable"),
            CREATED,
        ),
    },
    columns=("name", "category", "summary", "price", "availability", "vendor", "delivery_days", "owner"),
    title="name",
    details=("summary",),
    optional=("delivery_days", "returnable", "needs_approval", "vendor", "owner"),
)

# An item repeats its request's details, so that an order is the same however it is split into requests.
DELIVERY = (
    reference("requested_for", "user", mandatory=True, default=CLERK_ID),
    reference("location", "location", label="Deliver to"),
    text("cost_centre"),
    day("needed_by"),
)
STATE = choice("state", ("Submitted", "Approved", "Delivered", "Cancelled"), locked=True, default="Submitted")
CANCELLED = ("state", "Cancelled")

REQUEST = Table(
    "request",
    "Request",
    "Requests",
    main=(
        number("REQ"),
        STATE,
        *DELIVERY,
        reference("opened_by", "user", locked=True, default=CLERK_ID),
        money("total", locked=True),
        CREATED,
    ),
    columns=("number", "requested_for", "state", "total", "location", "cost_centre", "opened_by", "created"),
    details=("requested_for",),
    void=CANCELLED,
)

REQUESTED_ITEM = Table(
    "requested_item",
    "Requested item",
    "Requested items",
    main=(
        number("RITM"),
        STATE,
        reference("item", "catalog_item", mandatory=True),
        reference("request", "request", serial=True),
        integer("quantity", mandatory=True),
        money("price", label="Unit price"),
        *DELIVERY,
        CREATED,
        paragraph("options"),
    ),
    columns=("number", "item", "quantity", "price", "requested_for", "request", "state", "created"),
    details=("item",),
    listed_under=("requested_for", "request"),
    void=CANCELLED,
    adds_up="quantity",
)
