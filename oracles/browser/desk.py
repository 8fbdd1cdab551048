"""The desk whose verbs are carried out in the browser. Each begins with a note of what comes next."""

from collections.abc import Sequence
from dataclasses import replace

from compbench.oracles.browser import (
    catalog,
    charts,
    forms,
    impersonation,
    knowledge,
    lists,
    navigation,
    ticket,
)
from compbench.oracles.browser.driver import Driver
from compbench.task.desk import Desk, Reply
from compbench.task.protocol import Protocol
from compbench.world.charts import Mark
from compbench.world.query import Query
from compbench.world.records import Record
from compbench.world.values import spelt

_ON_OWN_PAGES = {"order": catalog.order}
"""The actions that are not done in a dialog."""


class BrowserDesk(Desk):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.company.declared.actions)
        self._driver, self._note = driver, driver.player.note
        self._tables = driver.company.tables
        self.has_seen, self.ask = driver.player.memory.has_seen, driver.player.ask
        self._last_word = "DONE"

    def take_up(self, protocol: Protocol) -> Record:
        return ticket.take_up(self._driver, protocol)

    def hand_in(self) -> None:
        self._driver.player.finish("send_msg_to_user", self._last_word, "The work is done.")

    def give_up(self, report: str) -> None:
        self._driver.player.finish("report_infeasible", report, "The work cannot be done as asked.")

    def find(self, query: Query, *fields: str) -> list[Record]:
        self._note(f"Next: look up {self._described(query)}.")
        lists.show(self._driver, query)
        if not (records := list(lists.read(self._driver, self._tables[query.table], fields))):
            self._note("Found none.")
        return records

    def read(self, record: Record, *fields: str) -> Record:
        labels = " and ".join(self._tables[record.table][name].label for name in fields)
        self._note(f"Next: read the {labels} of {record}.")
        return forms.read(self._driver, record, fields)

    def read_notes(self, record: Record) -> list[str]:
        self._note(f"Next: read the work notes of {record}.")
        return forms.read_notes(self._driver, record)

    def read_attachment(self, record: Record, name: str) -> str:
        self._note(f'Next: read "{name}" on {record}.')
        return forms.read_attachment(self._driver, record, name)

    def show_list(self, query: Query) -> None:
        self._note(f"Next: list {self._described(query)}.")
        lists.show(self._driver, query)

    def open_module(self, path: str) -> None:
        self._note(f"Next: open {' > '.join(self._driver.company.trails[path])}.")
        navigation.open_module(self._driver, path)

    def impersonate(self, user: Record) -> None:
        self._note(f'Next: impersonate "{user}".')
        impersonation.impersonate(self._driver, user.name)

    def create(self, table: str, /, **values: object) -> Record:
        self._note(f"Next: create the {self._tables[table].label.lower()}.")
        record = forms.create(self._driver, self._tables[table], spelt(values))
        self._note(f"Created {record}.")
        return record

    def update(self, record: Record, /, **values: object) -> None:
        table, texts = self._tables[record.table], spelt(values)
        changes = ", ".join(f'{table[name].label} to "{text}"' for name, text in texts.items())
        self._note(f"Next: in {record}, set {changes}.")
        forms.update(self._driver, record, texts)

    def delete(self, record: Record) -> None:
        self._note(f"Next: delete {record}.")
        forms.delete(self._driver, record)

    def annotate(self, record: Record, text: str) -> None:
        self._note(f'Next: add the work note "{text}" to {record}.')
        forms.annotate(self._driver, record, text)

    def act(self, record: Record, action: str, /, **arguments: object) -> None:
        declared, texts = self.actions[action], spelt(arguments)
        fields = declared.fields(self._driver.company)
        rest = [
            f'{fields[name].label} "{text}"' for name, text in texts.items() if name not in declared.phrased
        ]
        self._note(f"Next: {declared.in_words(record, texts)}{', with ' * bool(rest)}{', '.join(rest)}.")
        _ON_OWN_PAGES.get(action, forms.act)(self._driver, declared, record, texts)

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        self._note(f'Next: read the chart "{title}".')
        return charts.read_chart(self._driver, title, dashboard)

    def read_article(self, question: str, title: str) -> str:
        self._note("Next: search the knowledge base.")
        article = knowledge.open_article(self._driver, question, title)
        for passage in article.passages():
            self._driver.read(passage, passage.text)
        return article.text

    def conclude(self, finding: str) -> None:
        self._note(finding)

    def answer(self, value: Reply) -> None:
        self._note(f"The answer is {value}.")
        self._last_word = f"ANSWER: {value}"

    def _described(self, query: Query) -> str:
        # A list may be asked for by a field that this company lacks.
        table = self._tables[query.table]
        table = replace(
            table, main=(*self._driver.company.declared.tables[table.name].fields.values(), *table.main)
        )
        selection, order = query.words(table), ", then ".join(sort.words(table) for sort in query.order)
        return f"{table.plural.lower()}{selection and ' where '}{selection}{order and ', sorted by '}{order}"
