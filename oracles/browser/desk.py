"""The desk whose verbs are carried out in the browser. Each begins with a note of what comes next."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from compbench.oracles.browser import forms, lists, navigation
from compbench.oracles.browser.driver import Driver
from compbench.task.desk import Desk, Reply
from compbench.task.protocol import Protocol
from compbench.world.charts import Mark
from compbench.world.query import Query
from compbench.world.records import Record
from compbench.world.values import spelt

_MARK = re.compile(r"^(.+?)(?: / (.+))?: (\d+) \(([\d.]+)%\)$", re.MULTILINE)
"""The accessible name of a chart's bar, slice or point."""


class BrowserDesk(Desk):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.company.declared.actions)
        self._driver, self._note, self._tables = driver, driver.player.note, driver.company.tables
        self.has_seen, self.ask = driver.player.has_seen, driver.player.ask
        self._last_word = "DONE"

    def take_up(self, protocol: Protocol) -> Record:
        driver, table = self._driver, self._tables["ticket"]
        ticket = forms.on_screen(driver, table)
        self._note(f"My ticket is {ticket}.")
        subject, region = (driver.main.one("textbox", table[name].label) for name in ("subject", "region"))
        description = driver.main.one("group", table["description"].label)
        for node, text in ((subject, subject.value), (region, region.value), (description, description.text)):
            driver.read(node, f"{node.name}: {text}")
        self._note("Next: find the protocol for this work and this region in the knowledge base.")
        article = navigation.open_article(driver, subject.value, protocol.title(region.value))
        self._note("The protocol says:")
        driver.read_all(article.passages())
        return ticket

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
        table = self._tables[record.table]
        self._open(record, f"read the {' and '.join(table[name].label for name in fields)} of {record}")
        return replace(record, fields={name: forms.read(self._driver, record, name) for name in fields})

    def read_notes(self, record: Record) -> list[str]:
        self._open(record, f"read the work notes of {record}")
        notes = [each.one("paragraph") for each in self._driver.main.all("article")]
        self._driver.read_all(notes)
        return [note.text for note in reversed(notes)]

    def read_attachment(self, record: Record, name: str) -> str:
        self._open(record, f'read "{name}" on {record}')
        self._driver.click(self._driver.main.one("link", name), f'Open "{name}".')
        self._driver.read_all([content := self._driver.main.one("region", "Content")])
        return content.text

    def show_list(self, query: Query) -> None:
        self._note(f"Next: list {self._described(query)}.")
        lists.show(self._driver, query)

    def open_module(self, path: str) -> None:
        self._note(f"Next: open {' > '.join(self._driver.company.trails[path])}.")
        navigation.open_module(self._driver, path)

    def impersonate(self, user: Record) -> None:
        self._note(f'Next: impersonate "{user}".')
        *_, user_menu = (driver := self._driver).screen.one("banner").all("button")
        driver.click(user_menu, f'Open the user menu, "{user_menu.name}".')
        driver.click(driver.screen.one("link", "Impersonate user"), 'Follow the link "Impersonate user".')
        driver.enter("User", user.name)
        driver.press("Impersonate")

    def create(self, table: str, /, **values: object) -> Record:
        self._note(f"Next: create the {self._tables[table].label.lower()}.")
        record = forms.create(self._driver, self._tables[table], spelt(values))
        self._note(f"Created {record}.")
        return record

    def update(self, record: Record, /, **values: object) -> None:
        table, texts = self._tables[record.table], spelt(values)
        changes = ", ".join(f'{table[name].label} to "{text}"' for name, text in texts.items())
        self._open(record, f"in {record}, set {changes}")
        forms.fill_in(self._driver, table, texts)
        self._driver.press("Save")

    def delete(self, record: Record) -> None:
        self._open(record, f"delete {record}")
        self._driver.press("Delete")
        self._driver.press("Yes, delete")

    def annotate(self, record: Record, text: str) -> None:
        self._open(record, f'add the work note "{text}" to {record}')
        self._driver.enter("Work note", text)
        self._driver.press("Save")

    def act(self, record: Record, action: str, /, **arguments: object) -> None:
        declared, texts = self.actions[action], spelt(arguments)
        fields, phrased = declared.fields(self._driver.company), declared.phrased
        rest = ", ".join(f'{fields[name].label} "{texts[name]}"' for name in texts if name not in phrased)
        self._note(f"Next: {declared.in_words(record, texts)}{rest and ', with '}{rest}.")
        forms.act(self._driver, declared, record, texts)

    def read_chart(self, title: str, dashboard: str | None = None) -> Sequence[Mark]:
        self._note(f'Next: read the chart "{title}".')
        navigation.open_record(self._driver, "dashboard" if dashboard else "report", dashboard or title)
        chart = self._driver.main.one("region", title)
        marks = list(_MARK.finditer("\n".join(node.name for node in chart.all("image"))))
        self._driver.read(chart, f'"{title}" shows {"; ".join(mark[0] for mark in marks)}.')
        return [Mark(mark[1], mark[2] or "", int(mark[3]), Decimal(mark[4])) for mark in marks]

    def read_article(self, question: str, title: str) -> str:
        self._note("Next: search the knowledge base.")
        article = navigation.open_article(self._driver, question, title)
        self._driver.read_all(article.passages())
        return article.text

    def conclude(self, finding: str) -> None:
        self._note(finding)

    def answer(self, value: Reply) -> None:
        self._note(f"The answer is {value}.")
        self._last_word = f"ANSWER: {value}"

    def _open(self, record: Record, purpose: str) -> None:
        self._note(f"Next: {purpose}.")
        forms.open_form(self._driver, record)

    def _described(self, query: Query) -> str:
        # A list may be asked for by a field that this company lacks.
        table, declared = self._tables[query.table], self._driver.company.declared.tables[query.table]
        table = replace(table, main=(*declared.fields.values(), *table.main))
        selection, order = query.words(table), ", then ".join(sort.words(table) for sort in query.order)
        return f"{table.plural.lower()}{selection and ' where '}{selection}{order and ', sorted by '}{order}"
