"""The desk of a shift whose verbs are carried out with tools. `CountingDesk` counts its calls."""

from collections.abc import Iterable, Iterator

from compbench.agents import memory
from compbench.oracles.player import Stuck
from compbench.oracles.tools.caller import Result, ToolCaller
from compbench.task.shifts.desk import Edit, Message, Passages, Publication, ShiftDesk, is_titled
from compbench.world.article_search import keywords
from compbench.world.paging import FIRST_ROWS
from compbench.world.passages import passages, plain_lines, single_spaced
from compbench.world.query import SIGNS, Query
from compbench.world.records import Record
from compbench.world.related import listing


class ToolShiftDesk(ShiftDesk):
    def __init__(self, caller: ToolCaller, clerk: str) -> None:
        super().__init__(caller.company, clerk)
        self._caller, self._call, self._tables = caller, caller.call, caller.tables
        self._got: dict[Record, list[Result]] = {}
        """The pages of each record that were read since the world last moved."""

    def hand_in(self) -> None:
        self._call("The queue is empty, and nothing more is expected.", "finish", outcome="done")

    def queue(self, query: Query) -> list[Record]:
        first = next(self._query("See what waits in my queue.", query))
        return [Record(query.table, row["record"]) for row in first["records"][:FIRST_ROWS]]

    def read(self, record: Record, *fields: str) -> Record:
        whole, table = self._get(record), self._tables[record.table]
        return Record(record.table, record.name, {name: whole.get(table[name].label, "") for name in fields})

    def related(self, record: Record, table: str, *fields: str) -> list[Record]:
        listed = listing(self.company, record.table, table)
        if not self._get(record).get("related", {}).get(listed.heading):
            return []
        pages = self._query(f"{record} has {listed.heading}. List them.", listed.query(record.name), fields)
        found = [
            Record(table, row["record"], {name: row[listed.table[name].label] for name in fields})
            for page in pages
            for row in page["records"]
        ]
        return found[::-1] if listed.table.title == "number" else found

    def read_notes(self, record: Record) -> list[str]:
        last, pages = self._get(record).get("pages", 1), self._got[record]
        for page in range(len(pages) + 1, last + 1):
            pages.append(self._call("There are more work notes.", "get", **self._naming(record), page=page))
        notes = (note for page in pages for note in page.get("work notes", ()))
        return [single_spaced(note["text"]) for note in notes if note["author"] != self.clerk]

    def read_history(self, record: Record) -> list[Edit]:
        names = {field.label: name for name, field in self._tables[record.table].fields.items()}
        entries = self._get(record).get("history", ())
        return [Edit(**entry | {"field": names.get(entry["field"], entry["field"])}) for entry in entries]

    def read_document(self, record: Record) -> Passages:
        result = self._call(f"Read the document of {record}.", "read_document", **self._naming(record))
        return passages("\n".join(result["documents"][-1]["pages"]))

    def search_mail(self, words: str) -> list[Message]:
        return self._read_threads(f'Look for mail about "{words}".', text=words)

    def read_new_mail(self) -> list[Message]:
        if (unread := self._caller.result.get("unread mail")) == 0:
            return []
        return self._read_threads("There is unread mail." if unread else "Look for new mail.", unread=True)

    def find_article(self, words: str) -> Publication:
        state, title = (self._tables["article"][name].label for name in ("state", "title"))
        text = " ".join(keywords(words))
        for page in self._caller.pages("Search the knowledge base.", "search_articles", text=text):
            for hit in page["articles"]:
                if hit[state] == "Published" and is_titled(hit[title], words):
                    self._caller.think(f'"{hit[title]}" fits, and it is published.')
                    return self.read_article(hit["record"])
        raise Stuck(f"No published article has “{words}”.")

    def read_article(self, number: str) -> Publication:
        result, table = self._call(f"Read {number}.", "read_article", number=number), self._tables["article"]
        title, state, body = (result[table[name].label] for name in ("title", "state", "body"))
        return Publication(number, title, state == "Retired", passages(body))

    def act(self, record: Record, action: str, /, **arguments: str) -> None:
        declared = self.company.declared.actions[action]
        self._got.clear()
        why = f"Now {declared.in_words(record, arguments)}."
        self._call(why, action, **{declared.subject: record.name}, **arguments)

    def wait(self) -> bool:
        self._got.clear()
        return bool(self._call("My queue is empty, so wait for news.", "wait")["news"])

    def conclude(self, finding: str, lasting: bool = False) -> None:
        if lasting:
            self._caller.notes = memory.lasting(finding)
        else:
            self._caller.think(finding)

    def _get(self, record: Record) -> Result:
        if record not in self._got:
            self._got[record] = [self._call(f"Read {record}.", "get", **self._naming(record))]
        return self._got[record][0]

    def _naming(self, record: Record) -> dict[str, str]:
        return {"table": self._caller.title(record.table), "record": record.name}

    def _query(self, why: str, query: Query, fields: Iterable[str] = ()) -> Iterator[Result]:
        def label(name: str) -> str:
            return self._caller.field(query.table, name).label

        groups = [
            [{"field": label(it.field), "operator": SIGNS[it.op], "value": it.value} for it in group]
            for group in query.groups
        ]
        arguments = {
            **({"where": groups[0]} if len(groups) == 1 else {"any_of": groups}),
            "sort": [{"field": label(it.field), "descending": it.descending} for it in query.order],
            "fields": list(map(label, fields)),
        }
        given = {name: value for name, value in arguments.items() if value}
        return self._caller.pages(why, "query", table=self._caller.title(query.table), **given)

    def _read_threads(self, why: str, **search: object) -> list[Message]:
        """All are listed before any is read, since reading one changes the list of the unread."""
        threads = [it for page in self._caller.pages(why, "search_mail", **search) for it in page["threads"]]
        table, messages = self._tables["mail"], []
        for thread in threads:
            result = self._call(f'Read "{thread["subject"]}".', "read_mail", number=thread["number"])
            for each in result["messages"]:
                head = (single_spaced(each[table[name].label]) for name in ("sender", "sent", "subject"))
                sender, sent, subject = head
                lines = plain_lines(each[table["body"].label])
                messages.append(Message(each["record"], sender, sent, subject, lines))
        return sorted(messages, key=lambda message: (message.sent, message.name))
