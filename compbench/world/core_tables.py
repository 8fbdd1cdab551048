"""The tables that the engine itself works with. Every world has the core, and a shift's has the rest too."""

from compbench.world.clock import NOW
from compbench.world.standard_fields import CLERK_ID, CREATED, PRIORITIES, REGIONS, number
from compbench.world.tables import Table, boolean, choice, integer, moment, paragraph, reference, text

TOPICS = ("Facilities", "Finance", "IT", "Legal", "People", "Procurement", "Security", "Travel")
EVERYWHERE = "All regions"
_TICKET_STATES = ("Open", "In progress", "Closed complete", "Closed skipped")

_TICKET = (
    number("TKT"),
    choice("state", _TICKET_STATES, mandatory=True, default="Open"),
    text("subject", locked=True),
    reference("requester", "user", locked=True),
    choice("region", REGIONS, locked=True),
    reference("assigned_to", "user", locked=True),
    choice("priority", PRIORITIES, locked=True, default="3 - Moderate"),
    CREATED,
    paragraph("description", locked=True),
)
_TICKET_LIST = ("number", "subject", "requester", "region", "priority", "state", "assigned_to", "created")
TICKET = Table("ticket", "Ticket", "Tickets", _TICKET, columns=_TICKET_LIST, details=("subject",))

_ARTICLE = (
    number("KB"),
    text("title", mandatory=True),
    choice("category", TOPICS, mandatory=True),
    choice("state", ("Published", "Retired"), default="Published"),
    integer("version", default=1),
    choice("region", (EVERYWHERE, *REGIONS), label="Applies to", default=EVERYWHERE),
    CREATED,
    paragraph("body"),
)
_ARTICLE_LIST = ("number", "title", "category", "state", "version", "region", "created")
ARTICLE = Table("article", "Article", "Articles", _ARTICLE, columns=_ARTICLE_LIST, details=("title",))

_TITLE = text("title", mandatory=True, unique=True)

_DASHBOARD = (_TITLE, text("summary", label="Description"), reference("owner", "user"), CREATED)
DASHBOARD = Table("dashboard", "Dashboard", "Dashboards", _DASHBOARD, title="title", details=("summary",))

_REPORT = (
    _TITLE,
    choice("type", ("Bar", "Column", "Line", "Pie"), mandatory=True),
    text("table", label="Source", mandatory=True),
    text("group_by", mandatory=True),
    text("series_by"),
    paragraph("filter"),
    reference("dashboard", "dashboard"),
    reference("owner", "user"),
    CREATED,
)
_REPORT_LIST = ("title", "type", "dashboard", "owner", "created")
REPORT = Table("report", "Report", "Reports", _REPORT, columns=_REPORT_LIST, title="title", details=("type",))

_PARENT = (text("table", mandatory=True), integer("record", mandatory=True))

_NOTE = (
    *_PARENT,
    reference("author", "user", default=CLERK_ID),
    moment("written", default=f"{NOW:%Y-%m-%d %H:%M}"),
    paragraph("text", label="Work note", mandatory=True),
)
NOTE = Table("note", "Work note", "Work notes", _NOTE, title="written")

_ATTACHMENT = (*_PARENT, text("name", mandatory=True), paragraph("content", mandatory=True))
ATTACHMENT = Table("attachment", "Attachment", "Attachments", _ATTACHMENT, title="name")

_MAIL = (
    number("MSG"),
    text("sender", label="From", mandatory=True),
    text("recipient", label="To"),
    text("subject", mandatory=True),
    moment("sent", mandatory=True),
    boolean("unread"),
    reference("thread", "mail", label="First message"),
    paragraph("body", mandatory=True),
)
_MAIL_LIST = ("number", "sender", "subject", "sent", "unread")
MAIL = Table(
    "mail", "Message", "Mail", _MAIL, columns=_MAIL_LIST, details=("subject",), indexed=("unread", "thread")
)

LAYOUTS = ("Classic", "Banded", "Ruled", "Typewritten", "Modern", "Formal")
PAGE_BREAK = "\n\n---\n\n"
_DOCUMENT = (
    *_PARENT,
    text("name", mandatory=True),
    choice("layout", LAYOUTS, mandatory=True),
    CREATED,
    paragraph("content", mandatory=True),
)
DOCUMENT = Table("document", "Document", "Documents", _DOCUMENT, title="name")
"""Its content is Markdown, with a line for each paragraph, and `PAGE_BREAK` between pages."""

_HISTORY = (
    *_PARENT,
    reference("author", "user", mandatory=True),
    moment("written", mandatory=True),
    text("field", mandatory=True),
    paragraph("before"),
    paragraph("after"),
)
HISTORY = Table("history", "Change", "History", _HISTORY, title="written")
"""A row for each field that someone changed: its name, and its values as the pages show them."""

CORE_TABLES = (TICKET, ARTICLE, DASHBOARD, REPORT, NOTE, ATTACHMENT)
WORKPLACE_TABLES = (MAIL, DOCUMENT, HISTORY)
ATTACHED = (NOTE.name, ATTACHMENT.name, DOCUMENT.name, HISTORY.name)
"""Tables whose rows belong to another record, and have no list or form of their own."""
