"""The tables that the engine itself works with: tickets, articles, reports, work notes and attachments."""

from compbench.world.clock import NOW
from compbench.world.standard_fields import CLERK_ID, CREATED, PRIORITIES, REGIONS, number
from compbench.world.tables import Table, choice, integer, moment, paragraph, reference, text

TOPICS = ("Facilities", "Finance", "IT", "Legal", "People", "Procurement", "Security", "Travel")
EVERYWHERE = "All regions"

TICKET = Table(
    "ticket",
    "Ticket",
    "Tickets",
    main=(
        number("TKT"),
        choice(
            "state",
            ("Open", "In progress", "Closed complete", "Closed skipped"),
            mandatory=True,
            default="Open",
        ),
        text("subject", locked=True),
        reference("requester", "user", locked=True),
        choice("region", REGIONS, locked=True),
        reference("assigned_to", "user", locked=True),
        choice("priority", PRIORITIES, locked=True, default="3 - Moderate"),
        CREATED,
        paragraph("description", locked=True),
    ),
    columns=("number", "subject", "requester", "region", "priority", "state", "assigned_to", "created"),
    details=("subject",),
)

ARTICLE = Table(
    "article",
    "Article",
    "Articles",
    main=(
        number("KB"),
        text("title", mandatory=True),
        choice("category", TOPICS, mandatory=True),
        choice("state", ("Published", "Retired"), default="Published"),
        integer("version", default=1),
        choice("region", (EVERYWHERE, *REGIONS), label="Applies to", default=EVERYWHERE),
        CREATED,
        paragraph("body"),
    ),
    columns=("number", "title", "category", "state", "version", "region", "created"),
    details=("title",),
)

DASHBOARD = Table(
    "dashboard",
    "Dashboard",
    "Dashboards",
    main=(
        text("title", mandatory=True, unique=True),
        text("summary", label="Description"),
        reference("owner", "user"),
        CREATED,
    ),
    columns=("title", "summary", "owner", "created"),
    title="title",
    details=("summary",),
)

REPORT = Table(
    "report",
    "Report",
    "Reports",
    main=(
        text("title", mandatory=True, unique=True),
        choice("type", ("Bar", "Column", "Line", "Pie"), mandatory=True),
        text("table", label="Source", mandatory=True),
        text("group_by", mandatory=True),
        text("series_by"),
        paragraph("filter"),
        reference("dashboard", "dashboard"),
        reference("owner", "user"),
        CREATED,
    ),
    columns=("title", "type", "dashboard", "owner", "created"),
    title="title",
    details=("type",),
)

_PARENT = (text("table", mandatory=True), integer("record", mandatory=True))

NOTE = Table(
    "note",
    "Work note",
    "Work notes",
    main=(
        *_PARENT,
        reference("author", "user", default=CLERK_ID),
        moment("written", default=f"{NOW:%Y-%m-%d %H:%M}"),
        paragraph("text", label="Work note", mandatory=True),
    ),
    title="written",
)

ATTACHMENT = Table(
    "attachment",
    "Attachment",
    "Attachments",
    main=(*_PARENT, text("name", mandatory=True), paragraph("content", mandatory=True)),
    title="name",
)

CORE_TABLES = (TICKET, ARTICLE, DASHBOARD, REPORT, NOTE, ATTACHMENT)
ATTACHED = (NOTE.name, ATTACHMENT.name)
"""Tables whose rows belong to another record, and have no list or form of their own."""
