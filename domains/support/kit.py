"""The devices that people have, the spares, and the work orders that move them."""

from compbench.authoring import TODAY, Table, choice, day, integer, money, number, reference, text

COMPUTERS = ("Laptop", "Desktop")
HOLDING_DATA = (*COMPUTERS, "Phone", "Tablet")
ACCESSORIES = ("Monitor", "Dock", "Headset")
IN_USE, RETIRED = "In use", "Retired"
OWNED, LEASED = "Owned", "Leased"
UNSUPPORTED = "End of support"
REPAIR, WIPE, RETURN, PRESERVE, COLLECT, SHIPMENT, RESTOCK, RECALL = JOBS = (
    *("Repair", "Wipe", "Return to lessor", "Preservation", "Collection", "Shipment", "Restock", "Recall"),
)
BOOKED, DONE, CANCELLED = "Booked", "Done", "Cancelled"

_TYPE = choice("type", (*HOLDING_DATA, *ACCESSORIES), mandatory=True)
_MODEL = reference("model", "product", mandatory=True)

PRODUCT = Table(
    "product",
    "Model",
    "Models",
    main=(
        text("name", mandatory=True, unique=True),
        _TYPE,
        money("price", label="List price"),
        choice("status", ("Current", "End of sale", UNSUPPORTED), default="Current"),
        reference("successor", "product"),
    ),
    title="name",
    details=("type",),
)

DEVICE = Table(
    "device",
    "Device",
    "Devices",
    main=(
        text("tag", label="Asset tag", mandatory=True, unique=True),
        choice("state", (IN_USE, RETIRED), default=IN_USE),
        _TYPE,
        _MODEL,
        reference("user", "user", label="Used by"),
        text("serial", label="Serial number"),
        choice("ownership", (OWNED, LEASED), default=OWNED),
        day("warranty_end"),
        reference("batch", "batch"),
        reference("access_point", "equipment", label="Connects through"),
        day("created", label="Delivered"),
    ),
    columns=("tag", "type", "model", "state", "user", "ownership", "serial", "warranty_end"),
    title="tag",
    details=("model", "user"),
    listed_under=("user", "batch", "access_point"),
    indexed=("user", "batch", "access_point"),
)

BATCH = Table(
    "batch",
    "Batch",
    "Batches",
    main=(number("BAT"), _MODEL, text("vendor"), day("created", label="Delivered")),
    details=("model", "vendor"),
)

LOCKER = Table(
    "locker",
    "Locker",
    "Lockers",
    main=(
        text("name", mandatory=True, unique=True),
        reference("location", "location"),
        day("created", label="Installed"),
    ),
    title="name",
    details=("location",),
)

STOCK = Table(
    "stock",
    "Stock line",
    "Stock lines",
    main=(
        number("STK"),
        _MODEL,
        integer("on_hand"),
        integer("reorder_level"),
        integer("target", label="Target level"),
        integer("on_order", default=0),
        reference("locker", "locker", mandatory=True),
    ),
    details=("model", "locker"),
    listed_under=("locker",),
    indexed=("locker",),
)

JOB = Table(
    "job",
    "Work order",
    "Work orders",
    main=(
        number("WO"),
        choice("type", JOBS, mandatory=True),
        reference("device", "device"),
        reference("model", "product"),
        choice("state", (BOOKED, DONE, CANCELLED), default=BOOKED),
        reference("booked_by", "user"),
        reference("call", "call"),
        integer("quantity"),
        reference("batch", "batch"),
        day("created", label="Booked on", default=TODAY.isoformat()),
    ),
    details=("type", "device"),
    listed_under=("call", "device", "batch", "model"),
    indexed=("call", "device", "batch", "model"),
)

LEGAL_HOLD = Table(
    "legal_hold",
    "Legal hold",
    "Legal holds",
    main=(
        number("LH"),
        choice("state", ("Active", "Released"), default="Active"),
        text("matter"),
        reference("user", "user", label="Custodian", mandatory=True),
        day("created", label="Issued"),
    ),
    details=("user",),
    listed_under=("user",),
    indexed=("user",),
)

TABLES = (DEVICE, JOB, BATCH, PRODUCT, LOCKER, STOCK, LEGAL_HOLD)
