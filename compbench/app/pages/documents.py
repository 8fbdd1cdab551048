"""The viewer of a record's documents."""

from starlette.responses import Response

from compbench.app import prose
from compbench.app.pages.lists import Paging
from compbench.app.visit import Visit
from compbench.world.core_tables import DOCUMENT, PAGE_BREAK
from compbench.world.world import NotFound


def show(visit: Visit, table: str, id: int, place: int) -> Response:
    """As with an attachment, its own id stays out of the address."""
    owner = visit.world.name(visit.table(table).name, visit.world.get(table, id))
    documents = visit.world.attached(DOCUMENT.name, table, id)
    if not 1 <= place <= len(documents):
        raise NotFound(f"{owner} has no such document.")
    document = documents[place - 1]
    pages = document["content"].split(PAGE_BREAK)
    paging = Paging(visit, len(pages), 1)
    sheet = prose.marked_up(pages[paging.offset])
    return visit.show(
        "viewer.html", document["name"], document=document, owner=owner, paging=paging, sheet=sheet
    )
