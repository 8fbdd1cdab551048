"""The desk of a shift that works on the database itself. Staging plays whole shifts on it, so it is quick."""

from compbench.app.session import Session
from compbench.task.shifts.desk import Edit, Message, Passages, Publication, ShiftDesk, is_titled
from compbench.world import article_search, history, mail
from compbench.world.core_tables import ARTICLE, DOCUMENT, NOTE
from compbench.world.paging import FIRST_ROWS
from compbench.world.passages import passages, plain_lines, single_spaced
from compbench.world.query import Query
from compbench.world.records import Record, Records
from compbench.world.related import listing
from compbench.world.selection import sql_for_first
from compbench.world.standard_fields import CLERK_ID
from compbench.world.tables import Row
from compbench.world.world import NotFound, World


class DirectShiftDesk(ShiftDesk):
    """Only `read_new_mail`, `act` and `wait` write anything."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.world.company, session.world.directory("user").names[CLERK_ID])
        self.session = session
        self._queues: dict[Query, str] = {}
        self._rows: dict[Record, Row] = {}
        self._read_at = 0
        """The revision of the store at which those rows were read."""

    @property
    def world(self) -> World:
        return self.session.world

    def queue(self, query: Query) -> list[Record]:
        if query not in self._queues:
            self._queues[query] = sql_for_first(self.world, query, FIRST_ROWS)
        names = self.world.directory(query.table).names
        return [Record(query.table, names[id]) for (id,) in self.world.store.run(self._queues[query])]

    def read(self, record: Record, *fields: str) -> Record:
        return Records(self.world).record(record.table, self._row(record), fields)

    def related(self, record: Record, table: str, *fields: str) -> list[Record]:
        world, row, listed = self.world, self._row(record), listing(self.company, record.table, table)
        if unseen := [it for it in fields if it not in listed.table.brief_columns]:
            raise LookupError(
                f"No browser could read {unseen[0]}: a short list of {table} has no such column."
            )
        value = world.name(record.table, row) if listed.is_about else row["id"]
        rows, title = world.store.having(table, **{listed.link: value}), listed.table.title
        if title != "number":  # No page tells the age of such records, so they come as lists have them.
            rows.sort(key=lambda each: each[title].lower())
        return [Records(world).record(table, each, fields) for each in rows]

    def read_notes(self, record: Record) -> list[str]:
        notes = self._attached(NOTE.name, record)
        return [single_spaced(note["text"]) for note in notes if note["author"] != CLERK_ID]

    def read_history(self, record: Record) -> list[Edit]:
        entries = history.entries(self.world, record.table, self._row(record)["id"])
        return [Edit(**history.told(self.world, entry) | {"field": entry["field"]}) for entry in entries]

    def read_document(self, record: Record) -> Passages:
        if not (documents := self._attached(DOCUMENT.name, record)):
            raise NotFound(f"{record} has no document.")
        return passages(documents[-1]["content"])

    def search_mail(self, words: str) -> list[Message]:
        return list(map(as_message, mail.messages(self.world, *mail.search(self.world, words))))

    def read_new_mail(self) -> list[Message]:
        return self._open(mail.unread_threads(self.world))

    def find_article(self, words: str) -> Publication:
        for row in article_search.search(self.world, words):
            if row["state"] == "Published" and is_titled(row["title"], words):
                return _publication(row)
        raise NotFound(f"No published article has “{words}”.")

    def read_article(self, number: str) -> Publication:
        return _publication(self.world.named(ARTICLE.name, number))

    def act(self, record: Record, action: str, /, **arguments: str) -> None:
        self._act(record, action, arguments)

    def wait(self) -> bool:
        return self.session.wait()

    def _act(self, record: Record, action: str, arguments: dict[str, str]) -> Record:
        declared = self.company.declared.actions[action]
        if record.table != declared.table:
            raise ValueError(f"{action} is done to a {declared.table}, and not to a {record.table}.")
        return self.session.act(declared, self._row(record)["id"], arguments)

    def _open(self, threads: list[int]) -> list[Message]:
        mail.mark_read(self.world, opened := mail.messages(self.world, *threads))
        return list(map(as_message, opened))

    def _row(self, record: Record) -> Row:
        if self._read_at != (revision := self.world.store.revision):
            self._rows, self._read_at = {}, revision
        if record not in self._rows:
            self._rows[record] = self.world.named(record.table, record.name)
        return self._rows[record]

    def _attached(self, kind: str, record: Record) -> list[Row]:
        return self.world.attached(kind, record.table, self._row(record)["id"])


def as_message(row: Row) -> Message:
    sender, subject = single_spaced(row["sender"]), single_spaced(row["subject"])
    return Message(row["number"], sender, row["sent"], subject, plain_lines(row["body"]))


def _publication(row: Row) -> Publication:
    return Publication(row["number"], row["title"], row["state"] == "Retired", passages(row["body"] or ""))
