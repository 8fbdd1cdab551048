"""What the company owns, and what it spends."""

from compbench.authoring import Table, boolean, choice, day, integer, money, paragraph, reference, text
from compbench.world.standard_fields import CREATED, in_order, number

DEVICE_TYPES = ("Desktop", "Dock", "Headset", "Laptop", "Monitor", "Phone", "Printer", "Tablet")
VENDORS = (
    "Brightline Supply",
    "Cobalt Direct",
    "Fairway Trading",
    "Norcross Systems",
    "Pinemark",
    "Tessel & Co",
)

TAG = text("tag", label="Asset tag", mandatory=True, unique=True)
STATES = ("In stock", "In use", "In repair", "On order", "Retired")
STATE = choice("state", STATES, mandatory=True, default="In stock")
PLACE = (reference("location", "location"), reference("department", "department"))
CONDITION = choice("condition", ("New", "Good", "Worn", "Damaged"))
AUDIT = (day("last_audit"), CREATED, paragraph("comments"))
PURCHASE = (
    money("cost"),
    text("cost_centre"),
    choice("vendor", VENDORS),
    text("purchase_order"),
    day("purchased"),
    choice("ownership", ("Leased", "Owned")),
    day("lease_end", when=("ownership", "Leased")),
)

MODEL = Table(
    "model",
    "Model",
    "Models",
    main=(
        text("name", mandatory=True, unique=True),
        text("manufacturer"),
        choice("type", DEVICE_TYPES, mandatory=True),
        text("part_number"),
        money("list_price"),
        integer("warranty_months"),
        choice("status", ("Current", "End of sale", "End of support")),
        CREATED,
    ),
    columns=("name", "manufacturer", "type", "part_number", "list_price", "warranty_months", "status"),
    title="name",
    details=("type", "manufacturer"),
)

HARDWARE = Table(
    "hardware",
    "Hardware",
    "Hardware",
    main=(
        TAG,
        text("serial_number", unique=True),
        reference("model", "model", mandatory=True),
        STATE,
        reference("assigned_to", "user"),
        *PLACE,
        choice("function", ("Loan", "Primary", "Secondary", "Shared")),
    ),
    tabs={
        "Financial": PURCHASE,
        "Support": (
            day("warranty_end"),
            reference("group", "group", label="Support group"),
            CONDITION,
            *AUDIT,
        ),
        "Configuration": (
            text("host_name"),
            integer("memory", label="Memory (GB)"),
            boolean("encrypted"),
            boolean("remote_wipe"),
        ),
    },
    columns=("tag", "model", "serial_number", "state", "assigned_to", "location", "department", "cost"),
    title="tag",
    details=("model", "serial_number"),
    optional=(
        *("function", "purchase_order", "condition", "last_audit", "host_name", "encrypted", "remote_wipe"),
        *("memory", "vendor"),
    ),
    listed_under=("assigned_to", "model"),
    check=in_order("purchased", "warranty_end"),
)

ASSET = Table(
    "asset",
    "Asset",
    "Assets",
    main=(
        TAG,
        text("name", mandatory=True),
        choice("category", ("Audio-visual", "Furniture", "Licence", "Network", "Safety", "Vehicle")),
        STATE,
        reference("owner", "user"),
        *PLACE,
        integer("quantity", default=1),
    ),
    tabs={
        "Financial": (*PURCHASE, boolean("insured")),
        "Upkeep": (CONDITION, choice("inspection", ("Monthly", "Quarterly", "Yearly")), *AUDIT),
    },
    columns=("tag", "name", "category", "state", "owner", "location", "quantity", "cost"),
    title="tag",
    details=("name",),
    optional=("insured", "inspection", "condition", "last_audit", "purchase_order", "vendor"),
    listed_under=("location",),
)

EXPENSE = Table(
    "expense",
    "Expense line",
    "Expense lines",
    main=(
        number("EXP"),
        choice("state", ("Pending", "Approved", "Paid", "Rejected"), mandatory=True, default="Pending"),
        text("summary", label="Short description", mandatory=True),
        choice("category", ("Equipment", "Meals", "Project", "Software", "Training", "Travel")),
        money("amount", mandatory=True),
        day("date", mandatory=True),
        reference("user", "user", label="Claimed by"),
        reference("department", "department"),
    ),
    tabs={
        "Accounting": (
            text("cost_centre"),
            choice("payment", ("Company card", "Invoice", "Reimbursement"), label="Payment method"),
            choice("vendor", VENDORS),
            text("invoice", label="Invoice number"),
            money("expected_return", when=("category", "Project")),
            boolean("recurring"),
        ),
        "Source": (
            reference("change", "change", label="Linked task"),
            reference("approver", "user"),
            boolean("receipt", label="Receipt seen"),
            reference("asset", "asset"),
            CREATED,
            paragraph("comments"),
        ),
    },
    columns=("number", "summary", "category", "amount", "date", "user", "department", "state"),
    details=("summary",),
)
