"""A page may be sent long after it was shown: from another tab, or twice. Each form says what it showed."""

import re
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Self

from starlette.responses import Response

from compbench.app.visit import Pairs, Visit, status_of
from compbench.world.tables import Field, Row, Table
from compbench.world.values import BadValue
from compbench.world.world import NotFound, Refused, World

SHOWN = "shown"
"""A form's hidden field. A client that leaves it out is taken to have seen things as they are."""


def typed(visit: Visit) -> dict[str, str]:
    return {name: text for name, text in visit.form if name != SHOWN}


def revision_shown(visit: Visit) -> int:
    now = visit.world.store.revision
    shown = dict(visit.form).get(SHOWN, str(now))
    if not re.fullmatch("0|[1-9][0-9]{0,8}", shown) or int(shown) > now:
        raise BadValue("This form is not from this session. Open the page again.")
    return int(shown)


def as_shown(visit: Visit) -> AbstractContextManager[World]:
    """For reading only."""
    world, revision = visit.world, revision_shown(visit)
    return nullcontext(world) if revision == world.store.revision else world.as_of(revision)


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
    hidden = [pair for pair in (visit.form if form is None else form) if pair[0] not in kept]
    again = {"fields": kept.values(), "texts": dict(visit.form), "hidden": hidden}
    why = {"message": str(error), "retry": not isinstance(error, NotFound)}
    return visit.show("unsaved.html", "Nothing was saved", status_of(error), **why, **again)


def defaults(table: Table) -> Row:
    return {name: field.default for name, field in table.fields.items()}


def changed(sent: Mapping[str, str], shown: Mapping[str, str]) -> dict[str, str]:
    """Browsers send their own line breaks, so those are no change."""
    return {key: it for key, it in sent.items() if it.strip().splitlines() != shown.get(key, "").splitlines()}


@dataclass(frozen=True)
class Edits:
    """What a person changed in a record's form. Only that is saved, so what another tab saved stays."""

    table: Table
    seen: Row
    """The record as the form showed it."""
    texts: Mapping[str, str]

    @classmethod
    def of(cls, visit: Visit, table: Table, id: int) -> Self:
        sent = typed(visit)
        with as_shown(visit) as then:
            seen = then.get(table.name, id)
            texts = changed(sent, then.texts(table.name, seen))
        # Whoever fills in a conditional field also means the value that reveals it.
        revealing = [field.when[0] for field in table.fields.values() if field.when and field.name in texts]
        return cls(table, seen, texts | {name: sent[name] for name in revealing if name in sent})

    def clashes(self, world: World, row: Row) -> dict[str, str]:
        """A complaint for each edit that would overwrite what was saved since the form was shown."""
        now = world.texts(self.table.name, row)
        return {
            name: f"This was {f'changed to “{now[name]}”' if now[name] else 'emptied'} after you opened "
            "the form. Save again to replace that with yours."
            for name in changed(self.texts, now)
            if name in now and row[name] != self.seen[name]
        }
