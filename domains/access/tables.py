"""Identity governance: who may do what in which application, and the requests that change it."""

from compbench.authoring import TODAY, Table, choice, day, integer, number, paragraph, reference, text

ACCESS, JOINER, MOVER, LEAVER = TYPES = ("Access", "Joiner", "Mover", "Leaver")
TO_DO, AWAITING, DEFERRED, GRANTED, COMPLETED, DECLINED, CLOSED = STATES = (
    "To do",
    "Awaiting approval",
    "Deferred",
    "Granted",
    "Completed",
    "Declined",
    "Closed",
)
"""A closed request was declined, and can no longer be resumed."""
STANDARD, SENSITIVE, PRIVILEGED = TIERS = ("Standard", "Sensitive", "Privileged")
ACTIVE, ENDED, RETIRED, DISABLED = "Active", "Ended", "Retired", "Disabled"
ANYONE, EMPLOYEES = "All staff", "Employees only"
SITE_LICENCE, PER_PERSON = "Site licence", "Per person"
BY_THE_DESK, JOB_ROLE, BY_THE_OWNER, FOUND = SOURCES = (
    "Access desk",
    "Job role",
    "Application owner",
    "Found by reconciliation",
)
PASSED, PENDING = "Passed", "Pending"

_NAME = text("name", mandatory=True, unique=True)
_PERSON = reference("person", "user", mandatory=True)
_OWNER = reference("owner", "user")
_FOR_ACCESS, _FOR_A_MOVE, _IF_COUNTED = ("type", ACCESS), ("type", MOVER), ("licensing", PER_PERSON)

REQUEST = Table(
    "access_request",
    "Access case",
    "Access cases",
    main=(
        number("IAM"),
        choice("type", TYPES, mandatory=True),
        _PERSON,
        reference("group", "access_group", label="Group wanted", when=_FOR_ACCESS),
        reference("application", "application", when=_FOR_ACCESS),
        day("until", label="Needed until", when=_FOR_ACCESS),
        day("effective", label="Date of change"),
        reference("department", "department", label="New department"),
        text("title", label="New job title", when=_FOR_A_MOVE),
        reference("manager", "user", label="New manager", when=_FOR_A_MOVE),
        reference("raised_by", "user"),
        day("created", label="Raised"),
        choice("state", STATES, default=TO_DO),
        reference("assigned_to", "user"),
        text("reason"),
        reference("sent_to", "user", label="With"),
        paragraph("description"),
    ),
    columns=("number", "type", "person", "group", "state", "effective", "created", "assigned_to"),
    details=("type", "person"),
    listed_under=("person", "application", "department"),
    indexed=("person", "application", "department", "state"),
)

APPLICATION = Table(
    "application",
    "Application",
    "Applications",
    main=(
        _NAME,
        choice("state", (ACTIVE, RETIRED), default=ACTIVE),
        text("category"),
        reference("vendor", "vendor"),
        _OWNER,
        choice("licensing", (SITE_LICENCE, PER_PERSON), default=SITE_LICENCE),
        integer("licences", label="Licences bought", when=_IF_COUNTED),
        integer("in_use", label="Licences in use", when=_IF_COUNTED),
        day("created", label="In service since"),
    ),
    title="name",
    details=("category",),
    listed_under=("owner", "vendor"),
    indexed=("owner", "vendor"),
)

VENDOR = Table(
    "vendor",
    "Vendor",
    "Vendors",
    main=(_NAME, text("country"), text("email", label="Support address"), day("created", label="Since")),
    title="name",
)

GROUP = Table(
    "access_group",
    "Access group",
    "Access groups",
    main=(
        _NAME,
        choice("state", (ACTIVE, RETIRED), default=ACTIVE),
        reference("application", "application", mandatory=True),
        reference("entitlement", "entitlement"),
        choice("tier", TIERS, default=STANDARD),
        reference("parent", "access_group", label="Nested in"),
        _OWNER,
        choice("open_to", (ANYONE, EMPLOYEES), default=ANYONE),
        reference("department", "department", label="Reserved for"),
        text("clearance", label="Clearance needed"),
        day("created"),
    ),
    title="name",
    details=("entitlement",),
    listed_under=("application", "parent", "owner"),
    indexed=("application", "parent", "owner"),
)

ENTITLEMENT = Table(
    "entitlement",
    "Entitlement",
    "Entitlements",
    main=(_NAME, text("description", label="Allows"), day("created", label="Defined")),
    title="name",
)

MEMBERSHIP = Table(
    "membership",
    "Membership",
    "Memberships",
    main=(
        number("MEM"),
        _PERSON,
        reference("group", "access_group", mandatory=True),
        reference("application", "application", mandatory=True),
        choice("state", (ACTIVE, ENDED), default=ACTIVE),
        day("expiry"),
        day("created", label="Granted", default=TODAY.isoformat()),
        reference("request", "access_request", label="Case"),
        choice("source", SOURCES, default=BY_THE_DESK),
    ),
    details=("person", "group"),
    listed_under=("person", "group", "request"),
    indexed=("person", "group", "request"),
)

CLEARANCE = Table(
    "clearance",
    "Clearance",
    "Clearances",
    main=(
        number("CLR"),
        _PERSON,
        text("subject", label="Training or check", mandatory=True),
        choice("state", (PASSED, PENDING), default=PASSED),
        day("expiry", label="Valid until"),
        day("created", label="Recorded"),
    ),
    details=("person", "subject"),
    listed_under=("person",),
    indexed=("person",),
)

SERVICE_ACCOUNT = Table(
    "service_account",
    "Service account",
    "Service accounts",
    main=(
        _NAME,
        choice("state", (ACTIVE, DISABLED), default=ACTIVE),
        text("purpose"),
        _OWNER,
        day("last_used"),
        day("created"),
    ),
    title="name",
    details=("purpose",),
    listed_under=("owner",),
    indexed=("owner",),
)

SPONSORSHIP = Table(
    "sponsorship",
    "Sponsorship",
    "Sponsorships",
    main=(
        number("SPN"),
        reference("contractor", "user", mandatory=True),
        reference("owner", "user", label="Sponsor"),
        choice("state", (ACTIVE, ENDED), default=ACTIVE),
        text("agency"),
        day("created", label="Since"),
    ),
    details=("contractor",),
    listed_under=("owner",),
    indexed=("owner",),
)

TABLES = (
    REQUEST,
    MEMBERSHIP,
    CLEARANCE,
    APPLICATION,
    GROUP,
    ENTITLEMENT,
    VENDOR,
    SERVICE_ACCOUNT,
    SPONSORSHIP,
)
