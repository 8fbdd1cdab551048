"""The tools that read records, articles and reports."""

from collections.abc import Iterable, Mapping
from textwrap import shorten
from typing import Annotated, Any, Literal

import pydantic
from pydantic import BaseModel

from compbench.env.actions import ActionError
from compbench.env.episode import Episode
from compbench.env.tools.tool import (
    Label,
    Name,
    Result,
    Text,
    Tool,
    find_field,
    find_table,
    kind_in_words,
    shown,
)
from compbench.world import article_search, history, mail, query, values
from compbench.world.charts import chart
from compbench.world.core_tables import ATTACHED, DOCUMENT, MAIL
from compbench.world.paging import ENTRIES, HITS, ROWS, pages
from compbench.world.query import MAX_CONDITIONS, MAX_SORTS, OPERATORS, SIGNS
from compbench.world.related import listings
from compbench.world.roles import VERBS
from compbench.world.selection import count, select
from compbench.world.tables import Field, Row, Table
from compbench.world.world import World

MAX_FIELDS = 12

Page = Annotated[int, pydantic.Field(ge=1, le=1_000_000, description="From 1.")]


def paged(total: int, page: int, size: int) -> tuple[int, Result]:
    """The offset of a page, and where it lies in the whole."""
    if page > (last := pages(total, size)):
        raise ActionError(f"There is no page {page}. The last is {last}.")
    return (page - 1) * size, {"total": total, "page": page, "pages": last}


class Describe(Tool, frozen=True):
    """With no table, list the tables and where the menu has them. With one, list its fields."""

    effect = "reads"
    table: Label = ""

    def run(self, episode: Episode) -> Result:
        world = episode.session.world
        if not self.table:
            trails = world.company.trails
            tables = (table for table in world.tables.values() if table.name not in ATTACHED)
            places = {table.plural: " > ".join(trails.get(f"/{table.name}", ())) for table in tables}
            actions = (each for each in world.company.declared.actions.values() if each.page in trails)
            return places | {f"the tool {each.name}": " > ".join(trails[each.page]) for each in actions}
        table = find_table(episode, self.table)
        verbs = [verb for verb in VERBS if world.role.may(verb, table.name)]
        return {"table": table.plural, "you may": verbs, "fields": _described(world, table.fields.values())}


def _described(world: World, fields: Iterable[Field]) -> dict[str, str]:
    by_name = {field.name: field for field in fields}

    def words(field: Field) -> str:
        traits = [
            f"a record of {world.tables[field.target].plural}" if field.target else kind_in_words(field),
            field.mandatory and "mandatory",
            not field.editable and "read-only",
            field.editable and field.default and f"default {world.show(field, field.default)}",
        ]
        if field.when:
            other = by_name[field.when[0]]
            traits.append(f"only while {other.label} is {values.show(other, field.when[1])}")
        return "; ".join(trait for trait in traits if isinstance(trait, str))

    return {field.label: words(field) for field in by_name.values()}


class Condition(BaseModel, frozen=True, extra="forbid"):
    field: Label
    operator: Literal[tuple(SIGNS.values())] = pydantic.Field(  # type: ignore[valid-type]
        "is", description="The test."
    )
    value: Text = pydantic.Field("", description="As shown.")

    def on(self, table: Table) -> query.Condition:
        field = find_field(table.fields, self.field)
        fitting = {SIGNS[op]: op for op in OPERATORS[field.kind]}
        if self.operator not in fitting:
            raise ActionError(f"{field.label} takes these operators: {', '.join(fitting)}.")
        return query.Condition(field.name, fitting[self.operator], self.value.strip())


class Sort(BaseModel, frozen=True, extra="forbid"):
    field: Label
    descending: bool = pydantic.Field(False, description="Highest first.")


Conditions = Annotated[list[Condition], pydantic.Field(max_length=MAX_CONDITIONS)]


class Query(Tool, frozen=True):
    """List a table's records, 20 to a page. A table's last query stays applied to its list in the
    application: that is how to leave a list filtered or sorted."""

    effect = "adds"
    table: Label
    where: Conditions = pydantic.Field([], description="A record meets all of these,")
    any_of: list[Conditions] = pydantic.Field(
        [], max_length=MAX_CONDITIONS, description="and all of at least one of these groups."
    )
    search: str = pydantic.Field("", description="Words of a record's name or main details.")
    sort: list[Sort] = pydantic.Field([], max_length=MAX_SORTS, description="The main key first.")
    fields: list[str] = pydantic.Field(
        [], max_length=MAX_FIELDS, description="By default the list's columns."
    )
    page: Page = 1

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, find_table(episode, self.table)
        fields = [find_field(table.fields, label) for label in self.fields if label != "record"]
        if not all(self.any_of):
            raise ActionError("A group of any_of is empty. Give it a condition, or leave it out.")
        groups = [(*group, *self.where) for group in self.any_of or [[]] if group or self.where]
        if sum(map(len, groups)) > MAX_CONDITIONS:
            limit = f"A filter has at most {MAX_CONDITIONS} conditions."
            raise ActionError(f"{limit} Those of where count in each group.")
        conditions = tuple(tuple(condition.on(table) for condition in group) for group in groups)
        order = tuple(query.Sort(find_field(table.fields, s.field).name, s.descending) for s in self.sort)
        asked = query.Query(table.name, conditions, order, search=self.search.strip())
        offset, place = paged(count(world, asked), self.page, ROWS)
        rows = select(world, asked, limit=ROWS, offset=offset)
        episode.session.lists[table.name] = asked
        fields = fields or [table[name] for name in table.columns if name != table.title]
        return {**place, "records": [_abridged(shown(world, table, row, fields)) for row in rows]}


def _abridged(texts: Mapping[str, str]) -> dict[str, str]:
    """`get` has the whole of a long text."""
    most = 2 * values.MAX_TEXT
    return {label: text if len(text) <= most else shorten(text, most) for label, text in texts.items()}


class Get(Tool, frozen=True):
    """Read a whole record, with its work notes and attachments, 5 to a page. Where a tool takes fields
    that depend on the record, such as an item's options, it gives those too."""

    effect = "reads"
    table: Label
    record: Name
    page: Page = 1

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, find_table(episode, self.table)
        row = world.named(table.name, self.record)
        if table.name == MAIL.name:
            return read_thread(episode, row)
        episode.session.see(f"/{table.name}/{row['id']}")
        fields = [field for field in table.fields.values() if field.applies(row)]
        whole: dict[str, Any] = shown(world, table, row, fields)
        if mail.has_mail(world):
            whole = _with_workplace(world, table, row, whole)
        for action in world.company.declared.actions.values():
            for group in action.groups if action.table == table.name else ():
                whole[group.name] = _described(world, group.fields(world.company, row))
        notes, files = (world.attached(kind, table.name, row["id"]) for kind in ("note", "attachment"))
        offset, place = paged(max(len(notes), len(files)), self.page, ENTRIES)
        if not (notes or files):
            return whole
        users = world.directory("user").names
        return whole | {
            "work notes": [
                {"written": note["written"], "author": users[note["author"]], "text": note["text"]}
                for note in notes[offset:][:ENTRIES]
            ],
            "attachments": [{"name": f["name"], "content": f["content"]} for f in files[offset:][:ENTRIES]],
            "pages": place["pages"],
        }


def _with_workplace(world: World, table: Table, row: Row, fields: Result) -> Result:
    """What the record's form has in a shift. Its lists come as their lengths, and `query` has their rows."""
    entries, name = history.entries(world, table.name, row["id"]), world.name(table.name, row)
    lengths = ((each, count(world, each.query(name))) for each in listings(world.company, table.name))
    parts = {
        "documents": [document["name"] for document in world.attached(DOCUMENT.name, table.name, row["id"])],
        "related": {each.heading: length for each, length in lengths if length or not each.is_about},
        "history": [history.told(world, entry) for entry in entries],
    }
    notices = {"notices": warnings} if (warnings := history.warnings(world, entries)) else {}
    return notices | fields | {key: part for key, part in parts.items() if part}


def read_thread(episode: Episode, message: Row) -> Result:
    world, thread = episode.session.world, mail.thread_of(message)
    episode.session.see(f"/{MAIL.name}/{thread}")
    mail.mark_read(world, messages := mail.messages(world, thread))
    table = world.tables[MAIL.name]
    fields = [table[name] for name in ("sender", "recipient", "sent", "subject", "unread", "body")]
    return {"messages": [shown(world, table, each, fields) for each in messages]}


class SearchArticles(Tool, frozen=True):
    """Search the knowledge base, which has the company's protocols. The best matches come first."""

    effect = "reads"
    text: str = pydantic.Field(description="Words to find.")
    page: Page = 1

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, episode.session.world.tables["article"]
        found = article_search.search(world, values.clean(self.text, article_search.MAX_SEARCH))
        offset, place = paged(len(found), self.page, HITS)
        fields = [table[name] for name in ("title", "state", "version")]
        return {**place, "articles": [shown(world, table, row, fields) for row in found[offset:][:HITS]]}


class ReadArticle(Tool, frozen=True):
    """Read an article of the knowledge base."""

    effect = "reads"
    number: str = pydantic.Field(description="From `search_articles`.")

    def run(self, episode: Episode) -> Result:
        world, table = episode.session.world, episode.session.world.tables["article"]
        row = world.named("article", self.number)
        episode.session.see(f"/article/{row['id']}")
        fields = [table[name] for name in ("title", "state", "version", "region", "body")]
        return shown(world, table, row, fields)


class ReadReport(Tool, frozen=True):
    """Read the values of a report's chart. A dashboard's charts are reports too."""

    effect = "reads"
    title: Name

    def run(self, episode: Episode) -> Result:
        world = episode.session.world
        row = world.named("report", self.title)
        episode.session.see(f"/report/{row['id']}")
        marks = [
            {"label": mark.label, "count": mark.count, "percentage": str(mark.percent)}
            | ({"series": mark.series} if mark.series else {})
            for mark in chart(world, row).marks
        ]
        return {"title": row["title"], "marks": marks}
