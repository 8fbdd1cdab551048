"""A record's form."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from starlette.responses import Response

from compbench.app.pages import stale
from compbench.app.pages.lists import Excerpt
from compbench.app.pages.stale import Edits, changed, defaults
from compbench.app.visit import Visit
from compbench.world import history, values
from compbench.world.actions import Action
from compbench.world.do_action import unmet
from compbench.world.mail import has_mail
from compbench.world.paging import FIRST_ROWS, RELATED_ROWS
from compbench.world.related import listings
from compbench.world.tables import Field, Row, Table, paragraph
from compbench.world.world import Forbidden, Invalid, NotFound, World

WORK_NOTE = paragraph("work_note")


class Dialog(NamedTuple):
    """An action's dialog that was turned down, and is shown again."""

    action: str
    texts: Mapping[str, str]
    complaints: Mapping[str, str]


def blank(visit: Visit, table: str) -> Response:
    declared = visit.table(table)
    visit.world.require("create", table)
    return form(visit, declared, None)


def create(visit: Visit, table: str) -> Response:
    world, declared, texts = visit.world, visit.table(table), stale.typed(visit)
    try:
        if twin := _made_already(visit, declared, texts):
            refusal = f"This was already submitted, as {twin}. Submit it again to make a second."
            return form(visit, declared, None, texts, refusal=refusal)
        row = world.create(table, texts)
    except Invalid as error:
        return form(visit, declared, None, texts, error.complaints)
    except Forbidden as error:
        filled = changed(texts, world.texts(declared.name, defaults(declared)))
        return stale.unsaved(visit, error, _among(declared, filled))
    return visit.redirect(f"/{table}/{row['id']}", f"Created {world.name(table, row)}.")


def _made_already(visit: Visit, table: Table, texts: Mapping[str, str]) -> str:
    """The name of a record with just these values that was made after the form was shown."""
    with visit.world.rehearsal() as trial:
        new = trial.create(table.name, texts)
    for row in visit.world.store.made(table.name, stale.revision_shown(visit)):
        if all(field.serial or row[name] == new[name] for name, field in table.fields.items()):
            return visit.world.name(table.name, row)
    return ""


def show(visit: Visit, table: str, id: int) -> Response:
    return form(visit, visit.table(table), visit.world.get(table, id))


def save(visit: Visit, table: str, id: int) -> Response:
    edits = Edits.of(visit, visit.table(table), id)
    try:
        return _save(visit, edits, visit.world.get(table, id))
    except (Forbidden, NotFound) as error:
        return stale.unsaved(visit, error, _among(edits.table, edits.texts))


def _save(visit: Visit, edits: Edits, row: Row) -> Response:
    world, table, id, texts = visit.world, edits.table.name, row["id"], dict(edits.texts)
    try:
        if note := values.parse(WORK_NOTE, texts.pop(WORK_NOTE.name, "")):
            world.require("annotate", table)
        if texts:
            world.require("update", table)
            if clashes := edits.clashes(world, row):
                raise Invalid(clashes)
            row = world.update(table, id, texts)
    except values.BadValue as error:
        clashes = edits.clashes(world, row) | {WORK_NOTE.name: str(error)}
        return form(visit, edits.table, row, edits.texts, clashes)
    except Invalid as error:
        return form(visit, edits.table, row, edits.texts, error.complaints)
    if note and all(it["text"] != note for it in world.own_notes(table, id, stale.revision_shown(visit))):
        world.annotate(table, id, str(note))
    return visit.redirect(f"/{table}/{id}", f"Saved {world.name(table, row)}.")


def delete(visit: Visit, table: str, id: int) -> Response:
    world, declared, row = visit.world, visit.table(table), visit.world.get(table, id)
    name = world.name(table, row)
    with stale.as_shown(visit) as then:
        seen = stale.contents(then, table, id)
    if stale.contents(world, table, id) != seen:
        refusal = f"{name} was not deleted, as it has changed since you opened it. This is how it stands."
        return form(visit, declared, row, refusal=refusal)
    world.delete(table, id)
    return visit.redirect(f"/{table}", f"Deleted {name}.")


def delete_note(visit: Visit, id: int) -> Response:
    note = visit.world.get("note", id)
    visit.world.delete_note(id)
    return visit.redirect(f"/{note['table']}/{note['record']}", "Deleted the work note.")


def attachment(visit: Visit, table: str, id: int, place: int) -> Response:
    """It is found by its place on its record, as its own id would tell a task's file from the company's."""
    owner = visit.world.name(visit.table(table).name, visit.world.get(table, id))
    files = visit.world.attached("attachment", table, id)
    if not 1 <= place <= len(files):
        raise NotFound(f"{owner} has no such attachment.")
    file = files[place - 1]
    return visit.show("attachment.html", file["name"], file=file, owner=owner)


def _among(table: Table, names: Collection[str]) -> list[Field]:
    return [field for field in (*table.fields.values(), WORK_NOTE) if field.name in names]


def form(
    visit: Visit,
    table: Table,
    row: Row | None,
    typed: Mapping[str, str] = {},
    complaints: Mapping[str, str] = {},
    refusal: str = "",
    dialog: Dialog | None = None,
) -> Response:
    """The record as it stands, under what was typed. A complaint is about one field, a refusal about all."""
    world, stored = visit.world, row or defaults(table)
    name = world.name(table.name, row) if row else ""
    entries = history.entries(world, table.name, row["id"]) if row else []
    faulty_tabs = [table.tab_of(field) for field in complaints if field in table.fields]
    return visit.show(
        "form.html",
        f"{table.label} {name}" if row else f"New {table.label.lower()}",
        422 if complaints or dialog else 409 if refusal else 200,
        table=table,
        row=row,
        name=name,
        stored=stored,
        texts={**world.texts(table.name, stored), **typed},
        complaints=complaints,
        refusal=refusal,
        writable=world.role.may("update" if row else "create", table.name),
        open_tab=next(filter(None, [*faulty_tabs, *table.tabs]), None),
        related=list(_related(world, table, name)) if row else [],
        history=[history.told(world, entry) for entry in entries],
        warnings=history.warnings(world, entries),
        work_note=WORK_NOTE,
        actions=list(_offered(world, table, row)) if row else [],
        dialog_shown=dialog,
        voided=[other for other in world.tables.values() if other.void and _refers(other, table)],
    )


def _related(world: World, table: Table, name: str) -> Iterator[Excerpt]:
    limit = RELATED_ROWS if has_mail(world) else FIRST_ROWS
    for listing in listings(world.company, table.name):
        excerpt = Excerpt.of(world, listing.heading, listing.query(name), limit)
        if excerpt.total or not listing.is_about:
            yield excerpt


def _offered(world: World, table: Table, row: Row) -> Iterator[Action]:
    """A page of the action's own can be looked at by anyone."""
    for action in (it for it in world.company.declared.actions.values() if it.table == table.name):
        if action.page or (world.role.may(action.name, table.name) and not unmet(world, action, row)):
            yield action


def _refers(other: Table, table: Table) -> bool:
    return any(field.target == table.name for field in other.fields.values())
