"""The service desk's work."""

from compbench.authoring import boolean, choice, day, integer, moment, money, paragraph, reference, text
from compbench.domains.office.tables import CATEGORIES
from compbench.world.standard_fields import CLERK_ID, CREATED, PRIORITIES, in_order, number
from compbench.world.tables import Field, Row, Table

LEVELS = ("1 - High", "2 - Medium", "3 - Low")
SERVICES = (
    "Billing",
    "Customer portal",
    "Data warehouse",
    "Email and calendar",
    "File storage",
    "Intranet",
    "Office network",
    "Payroll",
    "Remote access",
    "Sales platform",
    "Workstations",
)
ENVIRONMENTS = ("Development", "Production", "Staging", "Test")
HOLD_REASONS = ("Awaiting caller", "Awaiting change", "Awaiting vendor")
RESOLUTIONS = ("Fixed", "Not reproducible", "User guidance", "Workaround")
CAUSES = ("Capacity", "Configuration", "Defect", "Human error", "Supplier")


def _priority(row: Row) -> str:
    return PRIORITIES[LEVELS.index(row["impact"]) + LEVELS.index(row["urgency"])]


def _state(first: str, *others: str) -> Field:
    return choice("state", (first, *others), mandatory=True, default=first)


SUMMARY = text("summary", label="Short description", mandatory=True)
IMPACT, URGENCY = (choice(name, LEVELS, mandatory=True, default="3 - Low") for name in ("impact", "urgency"))
TRIAGE = (IMPACT, URGENCY, choice("priority", PRIORITIES, derive=_priority))
ASSIGNMENT = (reference("group", "group", label="Assignment group"), reference("assigned_to", "user"))
OPENED_BY = reference("opened_by", "user", locked=True, default=CLERK_ID)
QUEUE_COLUMNS = ("priority", "state", "category", "group", "assigned_to", "created")

INCIDENT = Table(
    "incident",
    "Incident",
    "Incidents",
    main=(
        number("INC"),
        _state("New", "In progress", "On hold", "Resolved", "Closed"),
        reference("caller", "user", mandatory=True),
        choice("hold_reason", HOLD_REASONS, mandatory=True, when=("state", "On hold")),
        SUMMARY,
        choice("category", CATEGORIES),
        *TRIAGE,
        *ASSIGNMENT,
    ),
    tabs={
        "Details": (
            choice("channel", ("Chat", "Email", "Phone", "Self-service", "Walk-in")),
            choice("service", SERVICES),
            reference("location", "location"),
            text("callback", label="Callback number"),
            paragraph("description"),
        ),
        "Business impact": (
            integer("people_affected"),
            money("estimated_loss"),
            day("due", label="Due date"),
            boolean("major", label="Major incident"),
            boolean("customer_facing"),
        ),
        "Related records": (
            reference("problem", "problem"),
            reference("change", "change", label="Caused by change"),
            reference("hardware", "hardware", label="Affected hardware"),
            text("vendor_case"),
        ),
        "Resolution": (
            choice("resolution", RESOLUTIONS, label="Resolution code"),
            boolean("knowledge_candidate"),
            OPENED_BY,
            CREATED,
            paragraph("resolution_notes"),
        ),
    },
    columns=("number", "summary", "caller", *QUEUE_COLUMNS),
    details=("summary",),
    optional=(
        *("callback", "estimated_loss", "customer_facing", "vendor_case", "knowledge_candidate"),
        *("people_affected", "channel", "due", "major"),
    ),
    listed_under=("caller", "problem", "change", "hardware"),
)

PROBLEM = Table(
    "problem",
    "Problem",
    "Problems",
    main=(
        number("PRB"),
        _state("Open", "Fix in progress", "Resolved", "Closed"),
        text("summary", label="Problem statement", mandatory=True),
        choice("category", CATEGORIES),
        *TRIAGE,
        *ASSIGNMENT,
    ),
    tabs={
        "Details": (
            choice("service", SERVICES),
            choice("environment", ENVIRONMENTS),
            reference("location", "location"),
            day("first_seen"),
            paragraph("description"),
        ),
        "Analysis": (
            boolean("known_error"),
            choice("cause", CAUSES, label="Cause type"),
            text("workaround", when=("known_error", True)),
            text("vendor_case"),
            paragraph("findings"),
        ),
        "Tracking": (
            day("due", label="Due date"),
            text("handover_code"),
            money("estimated_cost"),
            reference("duplicate_of", "problem", locked=True),
            OPENED_BY,
            CREATED,
        ),
    },
    columns=("number", "summary", *QUEUE_COLUMNS),
    details=("summary",),
    optional=("environment", "first_seen", "vendor_case", "estimated_cost", "cause", "due"),
    listed_under=("group",),
)

CHANGE = Table(
    "change",
    "Change request",
    "Change requests",
    main=(
        number("CHG"),
        _state("New", "Assess", "Scheduled", "Implement", "Closed", "Cancelled"),
        SUMMARY,
        reference("requested_by", "user"),
        choice("type", ("Emergency", "Normal", "Standard"), mandatory=True, default="Normal"),
        choice("category", CATEGORIES),
        choice("risk", ("High", "Moderate", "Low")),
        IMPACT,
        *ASSIGNMENT,
    ),
    tabs={
        "Planning": (
            choice("service", SERVICES),
            choice("environment", ENVIRONMENTS),
            money("estimated_cost"),
            reference("problem", "problem", label="Fixes problem"),
            paragraph("justification"),
            paragraph("backout_plan"),
        ),
        "Schedule": (
            moment("start", label="Planned start"),
            moment("end", label="Planned end"),
            boolean("outage", label="Causes an outage"),
            integer("outage_minutes", mandatory=True, when=("outage", True)),
            reference("location", "location"),
        ),
        "Approval": (
            reference("approver", "user"),
            boolean("board_review"),
            day("review_date"),
            text("release", label="Release code"),
            OPENED_BY,
            CREATED,
        ),
    },
    columns=("number", "summary", "type", "state", "risk", "impact", "start", "end", "assigned_to"),
    details=("summary",),
    optional=(
        "environment",
        "estimated_cost",
        "board_review",
        "review_date",
        "release",
        "location",
        "service",
    ),
    check=in_order("start", "end"),
)
