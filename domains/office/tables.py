"""Who works here, and where."""

from compbench.authoring import Table, boolean, choice, day, integer, paragraph, reference, text
from compbench.world.standard_fields import CREATED, REGIONS, in_order

CATEGORIES = ("Access", "Database", "Email", "Hardware", "Network", "Software")
"""The trades of the support groups."""

USER = Table(
    "user",
    "User",
    "Users",
    main=(
        text("first_name", mandatory=True),
        text("last_name", mandatory=True),
        text("user_id", label="User ID", mandatory=True, unique=True),
        text("name", label="Full name", derive=lambda row: f"{row['first_name']} {row['last_name']}"),
        text("title", label="Job title"),
        reference("department", "department"),
        reference("location", "location"),
        reference("manager", "user"),
        boolean("active", default=True),
        boolean("vip", label="VIP"),
    ),
    tabs={
        "Contact": (
            text("email"),
            text("phone", label="Business phone"),
            text("mobile", label="Mobile phone"),
            text("desk"),
            choice("language", ("Dutch", "English", "French", "German", "Japanese", "Portuguese", "Spanish")),
            choice("notify_by", ("Chat", "Email", "Text message")),
        ),
        "Employment": (
            text("employee_number"),
            choice("employment_type", ("Contractor", "Employee", "Intern")),
            day("start_date"),
            day("contract_end", when=("employment_type", "Contractor")),
            text("cost_centre"),
            choice("work_pattern", ("Hybrid", "On site", "Remote")),
            text("badge", label="Badge number"),
            CREATED,
        ),
        "Support": (
            reference("group", "group", label="Support group"),
            choice("skill", CATEGORIES),
            choice("seniority", ("Junior", "Intermediate", "Senior")),
            boolean("on_call"),
        ),
    },
    columns=("name", "user_id", "title", "department", "location", "manager", "employment_type", "active"),
    title="name",
    qualifier="user_id",
    details=("user_id", "title", "department"),
    optional=("mobile", "desk", "language", "notify_by", "work_pattern", "badge", "vip", "on_call"),
    listed_under=("group", "department", "location"),
    check=in_order("start_date", "contract_end"),
)

GROUP = Table(
    "group",
    "Group",
    "Groups",
    main=(
        text("name", mandatory=True, unique=True),
        reference("manager", "user"),
        choice("category", CATEGORIES),
        choice("hours", ("Business hours", "Extended hours", "Round the clock")),
        text("email"),
        boolean("active", default=True),
        CREATED,
        paragraph("description"),
    ),
    columns=("name", "manager", "category", "hours", "email", "active"),
    title="name",
    details=("category",),
)

DEPARTMENT = Table(
    "department",
    "Department",
    "Departments",
    main=(
        text("name", mandatory=True, unique=True),
        text("cost_centre"),
        reference("head", "user"),
        reference("location", "location", label="Main office"),
        CREATED,
        paragraph("description"),
    ),
    columns=("name", "cost_centre", "head", "location", "description"),
    title="name",
    details=("cost_centre",),
)

LOCATION = Table(
    "location",
    "Location",
    "Locations",
    main=(
        text("name", mandatory=True, unique=True),
        choice("region", REGIONS, mandatory=True),
        text("street"),
        text("city"),
        text("country"),
        choice("type", ("Data centre", "Office", "Warehouse")),
        integer("desks"),
        CREATED,
    ),
    columns=("name", "type", "street", "city", "country", "region", "desks"),
    title="name",
    details=("country", "region"),
)
