"""A page may be sent long after it was shown: from another tab, or twice. Each form says what it showed."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace

from starlette.responses import Response

from compbench.app.visit import Pairs, Visit, status_of
from compbench.world.tables import Field, Row
from compbench.world.values import BadValue
from compbench.world.world import NotFound, Refused, World

SHOWN = "shown"
"""A form's hidden field. A client that leaves it out is taken to have seen things as they are."""


def typed(visit: Visit) -> dict[str, str]:
    return {name: text for name, text in visit.form if name != SHOWN}


def revision_shown(visit: Visit) -> int:
    now = visit.world.store.revision
    shown = dict(visit.form).get(SHOWN, str(now))
    if shown not in map(str, range(now + 1)):
        raise BadValue("This form is not from this session. Open the page again.")
    return int(shown)


def as_shown(visit: Visit) -> AbstractContextManager[World]:
    return visit.world.as_of(revision_shown(visit))


def as_of_now(visit: Visit) -> Pairs:
    """The form, for sending again by someone who has been told what changed."""
    return [*(pair for pair in visit.form if pair[0] != SHOWN), (SHOWN, str(visit.world.store.revision))]


def contents(world: World, table: str, id: int) -> tuple[Row | None, list[Row]]:
    """All of a record that another tab can change."""
    return world.store.get(table, id), world.attached("note", table, id)


def unsaved(
    visit: Visit, error: Refused | NotFound, fields: Iterable[Field], form: Pairs | None = None
) -> Response:
    """Says why a form was refused, and holds what was typed in those fields, ready to be sent again."""
    kept = {field.name: replace(field, when=None) for field in fields}
    return visit.show(
        "unsaved.html",
        "Nothing was saved",
        status_of(error),
        message=str(error),
        fields=kept.values(),
        texts=dict(visit.form),
        hidden=[pair for pair in (visit.form if form is None else form) if pair[0] not in kept],
        retry=not isinstance(error, NotFound),
    )
