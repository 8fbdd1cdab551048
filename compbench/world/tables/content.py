"""What people read: articles, reports, and the notes and files on other records."""

from compbench.world.clock import NOW
from compbench.world.schema import Table, choice, integer, moment, paragraph, reference, text

from .standard import CLERK_ID, CREATED, REGIONS, number

TOPICS = ("Facilities", "Finance", "IT", "Legal", "People", "Procurement", "Security", "Travel")
EVERYWHERE = "All regions"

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
    tabs={},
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
    tabs={},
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
    tabs={},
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
    tabs={},
    columns=(),
    title="written",
)

ATTACHMENT = Table(
    "attachment",
    "Attachment",
    "Attachments",
    main=(*_PARENT, text("name", mandatory=True), paragraph("content", mandatory=True)),
    tabs={},
    columns=(),
    title="name",
)
