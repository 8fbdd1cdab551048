"""The desk's calls, and the systems that they are about."""

from compbench.authoring import TODAY, Table, choice, day, moment, number, paragraph, reference, text
from compbench.world.standard_fields import CREATED, in_order

TO_DO, WAITING, ON_HOLD, ASSIGNED, LINKED, SCHEDULED, REPEAT, RESOLVED, TURNED_DOWN, CLOSED = STATES = (
    *("To do", "Awaiting answer", "Awaiting stock", "With a group", "Linked to a problem", "Scheduled"),
    *("Repeat", "Resolved", "Turned down", "Closed"),
)
FAULTS = ("Cannot connect", "Slow response", "Error message")
BROKEN, LEAVER, REQUEST, MAINTENANCE = "Broken device", "Leaver", "Equipment request", "Maintenance"
HIGH, NORMAL, LOW = PRIORITIES = ("High", "Normal", "Low")
OPEN, KNOWN_ERROR, FIXED = "Open", "Known error", "Fixed"
CRITICAL, WARNING = "Critical", "Warning"
ACCESS_POINT, SWITCH, SERVER, SERVICE = "Access point", "Switch", "Server", "Service"
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_SUMMARY = text("summary", label="Short description", mandatory=True)
_ITEM = reference("item", "equipment", label="Configuration item", mandatory=True)

CALL = Table(
    "call",
    "Service call",
    "Service calls",
    main=(
        number("SC"),
        choice("state", STATES, default=TO_DO),
        reference("caller", "user", mandatory=True),
        reference("assigned_to", "user"),
        choice("category", (*FAULTS, BROKEN, LEAVER, REQUEST, MAINTENANCE), mandatory=True),
        choice("priority", PRIORITIES, default=NORMAL),
        moment("created", label="Opened"),
        _SUMMARY,
        reference("item", "equipment", label="Configuration item"),
        reference("device", "device", label="Device as logged"),
        reference("person", "user", label="Leaver as logged", when=("category", LEAVER)),
        reference("locker", "locker"),
        reference("group", "group", label="Support group"),
        reference("problem", "trouble"),
        reference("model", "product", label="Awaited model", when=("state", ON_HOLD)),
        reference("sent_to", "user", label="Awaiting", when=("state", WAITING)),
        moment("rang", label="Caller last rang"),
        text("outcome"),
        paragraph("description"),
    ),
    columns=("number", "summary", "caller", "category", "state", "created", "group", "assigned_to"),
    details=("summary", "caller"),
    listed_under=("caller", "item", "problem", "group", "locker", "model"),
    indexed=("state", "caller", "item", "problem", "group", "locker", "model"),
)

EQUIPMENT = Table(
    "equipment",
    "Configuration item",
    "Configuration items",
    main=(
        text("name", mandatory=True, unique=True),
        choice("type", (ACCESS_POINT, SWITCH, SERVER, SERVICE), mandatory=True),
        reference("depends_on", "equipment"),
        reference("group", "group", label="Support group"),
        reference("location", "location"),
        choice("window", WEEKDAYS, label="Maintenance day"),
        day("created", label="In service since"),
    ),
    title="name",
    details=("type",),
    listed_under=("depends_on",),
    indexed=("depends_on",),
)

ALERT = Table(
    "alert",
    "Alert",
    "Alerts",
    main=(
        number("ALT"),
        choice("severity", (CRITICAL, WARNING), mandatory=True),
        _SUMMARY,
        moment("created", label="Raised"),
        moment("cleared"),
        _ITEM,
    ),
    details=("item",),
    listed_under=("item",),
    indexed=("item",),
)

PROBLEM = Table(
    "trouble",
    "Problem",
    "Problems",
    main=(
        number("PRB"),
        choice("state", (OPEN, KNOWN_ERROR, FIXED, CLOSED), default=OPEN),
        _SUMMARY,
        choice("category", FAULTS, label="Symptom"),
        _ITEM,
        reference("group", "group", label="Support group"),
        reference("opened_by", "user"),
        CREATED,
        paragraph("workaround"),
    ),
    details=("summary", "item"),
    listed_under=("item",),
    indexed=("item",),
)

CHANGE = Table(
    "maintenance",
    "Change",
    "Changes",
    main=(
        number("CHG"),
        choice("state", (SCHEDULED, "Implemented", "Backed out", "Cancelled"), default=SCHEDULED),
        _SUMMARY,
        day("day", label="Date", mandatory=True),
        reference("group", "group", label="Carried out by"),
        _ITEM,
        reference("call", "call"),
        reference("booked_by", "user"),
        day("created", label="Booked on", default=TODAY.isoformat()),
    ),
    details=("summary", "item"),
    listed_under=("item", "call", "booked_by"),
    indexed=("item", "call", "booked_by"),
)

FREEZE = Table(
    "freeze",
    "Change freeze",
    "Change freezes",
    main=(
        number("FRZ"),
        choice("state", ("Active", "Withdrawn"), default="Active"),
        day("starts", label="First day", mandatory=True),
        day("ends", label="Last day", mandatory=True),
        text("reason"),
        _ITEM,
        CREATED,
    ),
    details=("item",),
    listed_under=("item",),
    indexed=("item",),
    check=in_order("starts", "ends"),
)

TABLES = (CALL, PROBLEM, ALERT, CHANGE, FREEZE, EQUIPMENT)
