"""A record's form."""

from collections.abc import Mapping

from starlette.responses import Response

from compbench.app.pages.lists import Excerpt
from compbench.app.visit import Visit
from compbench.world import duplicates, values
from compbench.world.query import where
from compbench.world.records import Invalid
from compbench.world.schema import Row, Table, paragraph, reference

WORK_NOTE = paragraph("work_note")
ORIGINAL = reference("original", "problem", label="Original record", mandatory=True)


def blank(visit: Visit, table: str) -> Response:
    declared = visit.table(table)
    visit.world.require("create", table)
    return _form(visit, declared, None)


def create(visit: Visit, table: str) -> Response:
    declared = visit.table(table)
    try:
        row = visit.world.create(table, dict(visit.form))
    except Invalid as error:
        return _form(visit, declared, None, error.complaints)
    return visit.redirect(f"/{table}/{row['id']}", f"Created {visit.world.name(table, row)}.")


def show(visit: Visit, table: str, id: int) -> Response:
    return _form(visit, visit.table(table), visit.world.get(table, id))


def save(visit: Visit, table: str, id: int) -> Response:
    world, declared, texts = visit.world, visit.table(table), dict(visit.form)
    row = world.get(table, id)
    try:
        if note := values.parse(WORK_NOTE, texts.pop(WORK_NOTE.name, "")):
            world.require("annotate", table)
        if texts:
            row = world.update(table, id, texts)
    except values.BadValue as error:
        return _form(visit, declared, row, {WORK_NOTE.name: str(error)})
    except Invalid as error:
        return _form(visit, declared, row, error.complaints)
    if note:
        world.annotate(table, id, str(note))
    return visit.redirect(f"/{table}/{id}", f"Saved {world.name(table, row)}.")


def delete(visit: Visit, table: str, id: int) -> Response:
    name = visit.world.name(visit.table(table).name, visit.world.get(table, id))
    visit.world.delete(table, id)
    return visit.redirect(f"/{table}", f"Deleted {name}.")


def mark_as_duplicate(visit: Visit, id: int) -> Response:
    try:
        row = duplicates.mark(visit.world, id, dict(visit.form).get(ORIGINAL.name, ""))
    except values.BadValue as error:
        return _form(
            visit, visit.table("problem"), visit.world.get("problem", id), {ORIGINAL.name: str(error)}
        )
    return visit.redirect(f"/problem/{id}", f"Closed {row['number']} as a duplicate.")


def attachment(visit: Visit, id: int) -> Response:
    file = visit.world.get("attachment", id)
    owner = visit.world.name(file["table"], visit.world.get(file["table"], file["record"]))
    return visit.show("attachment.html", file["name"], file=file, owner=owner)


def _form(visit: Visit, table: Table, row: Row | None, complaints: Mapping[str, str] = {}) -> Response:
    """After a complaint, the fields keep what was typed."""
    world = visit.world
    stored = row or {name: field.default for name, field in table.fields.items()}
    texts = {name: world.show(field, stored[name]) for name, field in table.fields.items()} | dict(visit.form)
    name = world.name(table.name, row) if row else ""
    related = [
        Excerpt.of(
            world,
            f"{world.tables[other].plural} ({world.tables[other][link].label})",
            where(other, **{link: name}),
        )
        for other, link in (table.related if row else ())
    ]
    faulty_tabs = [table.tab_of(field) for field in complaints if field in table.fields]
    return visit.show(
        "form.html",
        f"{table.label} {name}" if row else f"New {table.label.lower()}",
        422 if complaints else 200,
        table=table,
        row=row,
        name=name,
        stored=stored,
        texts=texts,
        complaints=complaints,
        writable=world.role.may("update" if row else "create", table.name),
        open_tab=next(filter(None, [*faulty_tabs, *table.tabs]), None),
        related=related,
        work_note=WORK_NOTE,
        original=ORIGINAL,
    )
