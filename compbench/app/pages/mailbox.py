"""The mail client: a list of threads, and one of them open beside it."""

from starlette.responses import Response

from compbench.app import prose
from compbench.app.pages.lists import Paging
from compbench.app.visit import Visit
from compbench.world import mail
from compbench.world.core_tables import MAIL
from compbench.world.paging import ROWS
from compbench.world.values import clean


def show(visit: Visit, id: int | None = None) -> Response:
    world, text = visit.world, clean(visit.parameter("q"))
    found = mail.search(world, text)
    paging = Paging(visit, len(found) if text else mail.thread_count(world), ROWS)
    offset = paging.offset  # An address that is refused must leave the thread unread.
    opened = [] if id is None else mail.messages(world, mail.thread_of(world.get(MAIL.name, id)))
    if not visit.session.impersonating:
        mail.mark_read(world, opened)
    listed = found[offset:][:ROWS] if text else mail.inbox(world, offset, ROWS)
    links = prose.linking(world, visit.root)
    return visit.show(
        "mail.html",
        "Mail",
        text=text,
        paging=paging,
        threads={thread: mail.messages(world, thread) for thread in listed},
        current=mail.thread_of(opened[0]) if opened else None,
        opened=[(message, prose.plain(message["body"], links)) for message in opened],
    )
