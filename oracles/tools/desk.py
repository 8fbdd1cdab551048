"""The desk whose verbs are carried out with tools."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NoReturn

from compbench.oracles.player import Stuck
from compbench.oracles.tools.caller import Result, ToolCaller
from compbench.task.desk import Blocked, Desk, Reply
from compbench.task.protocol import Protocol
from compbench.world.article_search import keywords
from compbench.world.charts import Mark
from compbench.world.query import SIGNS, Condition, Op, Query
from compbench.world.records import Record
from compbench.world.tables import Kind
from compbench.world.values import parse, spelt


class ToolDesk(Desk):
    def __init__(self, caller: ToolCaller) -> None:
        super().__init__(caller.company.declared.actions)
        self._caller, self._call, self._tables = caller, caller.call, caller.tables
        self.has_seen = caller.has_seen
        self._ending = {"outcome": "done"}

    def take_up(self, protocol: Protocol) -> Record:
        table, goal = self._tables["ticket"], self._caller.observation["goal"]
        number = re.findall(r"\b[A-Z]+\d+\b", goal)[0]
        ticket = self._call("Read the ticket.", "get", table=table.plural, record=number)
        subject, region = (ticket[table[name].label] for name in ("subject", "region"))
        self._caller.think("The protocol for this work and this region is in the knowledge base.")
        self.read_article(subject, protocol.title(region))
        return Record("ticket", number)

    def ask(self, question: str) -> None:
        self._call("Only the requester knows this.", "message_requester", text=question)

    def hand_in(self) -> None:
        self._call("The work is done.", "finish", **self._ending)

    def give_up(self, report: str) -> None:
        self._call("The work cannot be done as asked.", "finish", outcome="infeasible", text=report)

    def find(self, query: Query, *fields: str) -> list[Record]:
        labels = {name: self._caller.field(query.table, name).label for name in fields}
        arguments = self._arguments(query) | _filled(fields=list(labels.values()))
        return [
            Record(query.table, row["record"], {name: row[label] for name, label in labels.items()})
            for page in self._caller.pages(f"Look up the {arguments['table']}.", "query", **arguments)
            for row in page["records"]
        ]

    def read(self, record: Record, *fields: str) -> Record:
        whole, table = next(self._pages_of(record)), self._tables[record.table]
        return Record(record.table, record.name, {name: whole.get(table[name].label, "") for name in fields})

    def read_notes(self, record: Record) -> list[str]:
        return [note["text"] for page in self._pages_of(record) for note in page.get("work notes", ())]

    def read_attachment(self, record: Record, name: str) -> str:
        for page in self._pages_of(record):
            for file in page.get("attachments", ()):
                if file["name"] == name:
                    return str(file["content"])
        raise Stuck(f"{record} has no attachment “{name}”.")

    def show_list(self, query: Query) -> None:
        self._call("This query stays applied to the list.", "query", **self._arguments(query))

    def open_module(self, path: str) -> NoReturn:
        raise Stuck("No tool opens a page. Mark the task as browser_only.")

    def impersonate(self, user: Record) -> NoReturn:
        raise Stuck("No tool impersonates. Mark the task as browser_only.")

    def create(self, table: str, /, **values: object) -> Record:
        texts, noun = self._labelled(table, values), self._tables[table].label.lower()
        result = self._call(f"Create the {noun}.", "create", table=self._caller.title(table), values=texts)
        return Record(table, result["created"])

    def update(self, record: Record, /, **values: object) -> None:
        texts = self._labelled(record.table, values)
        self._call(f"Change {record}.", "update", **self._naming(record), values=texts)

    def delete(self, record: Record) -> None:
        self._call(f"Delete {record}.", "delete", **self._naming(record))

    def annotate(self, record: Record, text: str) -> None:
        self._call(f"Add the work note to {record}.", "update", **self._naming(record), work_note=text)

    def act(self, record: Record, action: str, /, **arguments: object) -> None:
        declared, company, texts = self.actions[action], self._caller.company, spelt(arguments)
        table, fields = self._tables[record.table], declared.fields(company)
        whole = next(self._pages_of(record))
        if not all(each.holds_for(whole.get(table[each.field].label, "")) for each in declared.precondition):
            raise Blocked(f"{record}: it cannot be {declared.done}.")
        given, groups = dict[str, object](), {}
        for group in declared.groups:
            names = {field.name for field in group.possible(company)}
            chosen = [(fields[name], texts.pop(name)) for name in arguments if name in names]
            if lacking := [field.label for field, _ in chosen if field.label not in whole[group.name]]:
                raise Blocked(f"{lacking[0]}: there is no such option.")
            groups[group.name] = self._caller.labelled(chosen)
        self._caller.labelled((fields[name], text) for name, text in texts.items())
        for name, text in texts.items():
            is_typed = text and fields[name].kind in (Kind.INTEGER, Kind.BOOLEAN)
            given[name] = parse(fields[name], text) if is_typed else text
        why = f"Now {declared.in_words(record, spelt(arguments))}."
        self._call(why, action, **{declared.subject: record.name}, **given, **_filled(**groups))

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        return [
            Mark(mark["label"], mark.get("series", ""), mark["count"], Decimal(mark["percentage"]))
            for mark in self._call(f'Read the chart "{title}".', "read_report", title=title)["marks"]
        ]

    def read_article(self, question: str, title: str) -> str:
        table, text = self._tables["article"], " ".join(keywords(question))
        for page in self._caller.pages("Search the knowledge base.", "search_articles", text=text):
            for hit in page["articles"]:
                if (hit[table["title"].label], hit[table["state"].label]) == (title, "Published"):
                    why = f'"{title}" fits, and it is published.'
                    return str(self._call(why, "read_article", number=hit["record"])[table["body"].label])
        raise Stuck(f"A search for “{question}” does not find “{title}”.")

    def conclude(self, finding: str) -> None:
        self._caller.think(finding)

    def answer(self, value: Reply) -> None:
        self._ending = {"outcome": "answer", "text": str(value)}

    def _pages_of(self, record: Record) -> Iterator[Result]:
        return self._caller.pages(f"Read {record}.", "get", **self._naming(record))

    def _naming(self, record: Record) -> dict[str, str]:
        return {"table": self._caller.title(record.table), "record": record.name}

    def _labelled(self, table: str, values: Mapping[str, object]) -> dict[str, str]:
        return self._caller.labelled((self._caller.field(table, n), t) for n, t in spelt(values).items())

    def _arguments(self, query: Query) -> dict[str, Any]:
        def spelled(condition: Condition) -> dict[str, str]:
            field = self._caller.field(query.table, condition.field)
            if condition.op is Op.IS:
                self._caller.labelled([(field, condition.value)])
            value = {"value": condition.value} if condition.needs_value else {}
            return {"field": field.label, "operator": SIGNS[condition.op], **value}

        groups = [[spelled(condition) for condition in group] for group in query.groups]
        sort = [
            {"field": self._caller.field(query.table, each.field).label, "descending": each.descending}
            for each in query.order
        ]
        selection = {"where": groups[0]} if len(groups) == 1 else {"any_of": groups}
        return {"table": self._caller.title(query.table), **_filled(**selection, sort=sort)}


def _filled(**arguments: object) -> dict[str, object]:
    return {name: value for name, value in arguments.items() if value}
