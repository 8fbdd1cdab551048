"""Every table, as declared. A company relabels and rearranges them."""

from .catalog import CATALOG_ITEM, REQUEST, REQUESTED_ITEM
from .content import ARTICLE, ATTACHMENT, DASHBOARD, NOTE, REPORT
from .people import DEPARTMENT, GROUP, LOCATION, USER
from .property import ASSET, EXPENSE, HARDWARE, MODEL
from .service import CHANGE, INCIDENT, PROBLEM, TICKET

JOURNALS = (NOTE.name, ATTACHMENT.name)
"""Tables whose rows belong to another record, and have no list or form of their own."""

TABLES = {
    table.name: table
    for table in (
        *(LOCATION, DEPARTMENT, GROUP, USER),
        *(MODEL, HARDWARE, ASSET, EXPENSE),
        *(PROBLEM, CHANGE, INCIDENT, TICKET),
        *(CATALOG_ITEM, REQUEST, REQUESTED_ITEM),
        *(ARTICLE, DASHBOARD, REPORT, NOTE, ATTACHMENT),
    )
}
