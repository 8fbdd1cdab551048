"""The purchase ledger: what was ordered, what came, what was billed, and what was paid."""

from compbench.authoring import TODAY, Table, choice, day, integer, money, number, reference, text
from compbench.world.standard_fields import in_order

TO_DO, ON_HOLD, QUERIED, REFERRED, PAID = STATES = ("To do", "On hold", "Queried", "Referred", "Paid")

_SUPPLIER = reference("supplier", "supplier", mandatory=True)
_ORDER = reference("order", "purchase_order", label="Purchase order")
_ITEM = text("item", mandatory=True)
_UNIT = text("unit", mandatory=True)
_QUANTITY = integer("quantity", mandatory=True)
_AMOUNT = money("amount", mandatory=True)

SUPPLIER = Table(
    "supplier",
    "Supplier",
    "Suppliers",
    main=(
        text("name", mandatory=True, unique=True, locked=True),
        choice("state", ("Active", "Blocked"), default="Active", locked=True),
        text("category", locked=True),
        text("account", label="Bank account", mandatory=True),
        text("contact"),
        text("email"),
        text("address", locked=True),
        day("created", label="Supplier since", locked=True),
    ),
    columns=("name", "category", "state", "account", "contact", "email"),
    title="name",
    details=("category",),
)

CONTRACT = Table(
    "contract",
    "Contract",
    "Contracts",
    main=(
        number("CON"),
        text("summary", label="Covers", mandatory=True),
        day("starts", label="First day", mandatory=True),
        day("ends", label="Last day", mandatory=True),
        reference("holder", "user", label="Budget holder"),
        _SUPPLIER,
        text("entity", label="Legal entity"),
        day("created", label="Signed"),
    ),
    details=("supplier", "summary"),
    listed_under=("supplier",),
    indexed=("supplier",),
    check=in_order("starts", "ends"),
)

PURCHASE_ORDER = Table(
    "purchase_order",
    "Purchase order",
    "Purchase orders",
    main=(
        number("PO"),
        _SUPPLIER,
        day("created", label="Order date"),
        choice("state", ("Open", "Closed", "Cancelled"), default="Open"),
        reference("buyer", "user"),
        reference("holder", "user", label="Budget holder"),
        text("entity", label="Legal entity"),
        choice("carriage", ("Included", "Extra", "As in the contract"), label="Carriage terms"),
        integer("tax", label="Tax rate (%)"),
        reference("contract", "contract"),
        money("deposit", label="Deposit paid"),
        money("amount", label="Net value"),
    ),
    details=("supplier",),
    listed_under=("supplier",),
    indexed=("supplier",),
)

ORDER_LINE = Table(
    "order_line",
    "Order line",
    "Order lines",
    main=(number("POL"), _ITEM, _UNIT, _QUANTITY, money("price", label="Unit price"), _ORDER),
    details=("item",),
    listed_under=("order",),
    indexed=("order",),
)

RECEIPT = Table(
    "receipt",
    "Goods receipt",
    "Receipts and returns",
    main=(
        number("GRN"),
        choice("type", ("Delivery", "Return"), default="Delivery"),
        _ITEM,
        _QUANTITY,
        reference("booked_by", "user"),
        day("created", label="Date"),
        _UNIT,
        _ORDER,
    ),
    details=("item",),
    columns=("number", "type", "item", "quantity", "booked_by", "order", "created", "unit"),
    listed_under=("order", "booked_by"),
    indexed=("order", "booked_by"),
)

INVOICE = Table(
    "invoice",
    "Invoice",
    "Invoices",
    main=(
        number("AP"),
        _SUPPLIER,
        text("reference", label="Supplier's number", mandatory=True),
        day("dated", label="Invoice date"),
        _ORDER,
        day("created", label="Received"),
        reference("contract", "contract"),
        money("amount", label="Amount as keyed"),
        choice("state", STATES, default=TO_DO),
        reference("assigned_to", "user"),
        text("reason"),
        reference("sent_to", "user", label="With"),
    ),
    columns=("number", "supplier", "reference", "amount", "state", "order", "created", "assigned_to"),
    details=("supplier", "reference"),
    listed_under=("supplier", "order", "contract", "assigned_to"),
    indexed=("supplier", "order", "contract", "state"),
)

CREDIT = Table(
    "credit",
    "Credit note",
    "Credit notes",
    main=(
        number("CRN"),
        _AMOUNT,
        choice("state", ("Open", "Used"), default="Open"),
        text("summary", label="For"),
        day("created", label="Date"),
        _SUPPLIER,
        reference("invoice", "invoice", label="Used on"),
    ),
    details=("supplier",),
    listed_under=("supplier",),
    indexed=("supplier",),
)

PAYMENT = Table(
    "payment",
    "Payment",
    "Payments",
    main=(
        number("PAY"),
        choice("type", ("Payment", "Recovery"), default="Payment"),
        _AMOUNT,
        day("created", label="Date", default=TODAY.isoformat()),
        text("account", label="Bank account"),
        reference("credit", "credit", label="Credit note"),
        reference("invoice", "invoice", mandatory=True),
        _SUPPLIER,
    ),
    listed_under=("invoice",),
    indexed=("invoice",),
)

TABLES = (INVOICE, SUPPLIER, CONTRACT, PURCHASE_ORDER, ORDER_LINE, RECEIPT, CREDIT, PAYMENT)
