"""The desk of a shift whose verbs are carried out in the browser. `CountingDesk` counts its steps."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from compbench.agents import memory
from compbench.oracles.browser import forms, navigation, reading
from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.driver import Driver
from compbench.oracles.player import Stuck
from compbench.task.shifts.desk import Edit, Message, Passages, Publication, ShiftDesk, is_titled
from compbench.task.shifts.route import ELSEWHERE, HOME, MAILBOX, Route, Way, articles_in, numbers_in
from compbench.world.article_search import keywords
from compbench.world.mail import NO_NEWS
from compbench.world.query import Query
from compbench.world.records import Record
from compbench.world.related import listing
from compbench.world.tables import Table
from compbench.world.world import TimedOut

_RETIRED = "This version is retired and no longer applies."


class BrowserShiftDesk(ShiftDesk):
    def __init__(self, driver: Driver, clerk: str) -> None:
        super().__init__(driver.company, clerk)
        self._driver, self._note, self._tables = driver, driver.player.note, driver.company.tables
        self._route = Route(HOME if driver.heading == HOME else ELSEWHERE)

    def hand_in(self) -> None:
        self._driver.player.finish("send_msg_to_user", "DONE", "The shift's work is done.")

    def queue(self, query: Query) -> list[Record]:
        self._go_home("See what waits in my queue.")
        table, domains = self._tables[query.table], self.company.declared.domains.values()
        (heading,) = (name for it in domains for name, of in it.own_lists.items() if of(self.clerk) == query)
        shown = self._driver.main.maybe("table", heading.format(table.plural))
        cases = [Record(table.name, link.name) for link in shown.all("link")] if shown else []
        if shown:
            self._driver.read(shown.one("link"), f"The first in my queue is {cases[0]}.")
        else:
            self._note("My queue is empty.")
        self._route.links.update(case.name for case in cases)
        return cases

    def read(self, record: Record, *fields: str) -> Record:
        self._visit(record)
        texts = {name: forms.read(self._driver, record, name) for name in fields}
        return Record(record.table, record.name, texts)

    def related(self, record: Record, table: str, *fields: str) -> list[Record]:
        self._visit(record)
        driver, listed = self._driver, listing(self.company, record.table, table)
        if not (shown := driver.main.maybe("table", listed.heading)):
            self._note(f"{record} has no {listed.table.plural.lower()}.")
            return []
        before = next(
            (it for it, after in pairwise(driver.main.all("link", "table")) if after is shown), shown
        )
        if before.name.startswith("View all "):
            driver.click(before, f"The form shows only some of the {listed.table.plural.lower()}.")
            pages = navigation.pages(driver)
            found = [it for page in pages for it in self._records(page.one("table"), listed.table, fields)]
            self._route.arrive(ELSEWHERE)
        else:
            found = list(self._records(shown, listed.table, fields))
            self._route.links.update(each.name for each in found)
        return found[::-1] if listed.table.title == "number" else found

    def read_notes(self, record: Record) -> list[str]:
        self._visit(record)
        notes = []
        for note in self._driver.main.all("article"):
            if (author := note.one("StaticText").name.rpartition(", ")[0]) != self.clerk:
                notes.append(text := reading.words(paragraph := note.one("paragraph")))
                self._driver.read(paragraph, f"{author} noted on {record}: {text}")
        return notes[::-1]

    def read_history(self, record: Record) -> list[Edit]:
        self._visit(record)
        names = {field.label: name for name, field in self._tables[record.table].fields.items()}
        edits, shown = [], self._driver.main.maybe("table", "History")
        for row, cells in reading.rows(shown) if shown else ():
            written, author, field, before, after = cells.values()
            self._driver.read(row, f'On {written}, {author} changed {field} from "{before}" to "{after}".')
            edits.append(Edit(author, written, names.get(field, field), before, after))
        return edits[::-1]

    def read_document(self, record: Record) -> Passages:
        self._visit(record)
        *_, newest = (driver := self._driver).main.one("region", "Documents").all("link")
        driver.click(newest, f'Read "{newest.name}" on {record}.')
        self._route.arrive(ELSEWHERE, [record.name])
        sheets = (page.one("article", "Text") for page in navigation.pages(driver))
        return tuple(passage for sheet in sheets for passage in reading.passages(driver, sheet))

    def search_mail(self, words: str) -> list[Message]:
        driver, why = self._driver, f'Look for mail about "{words}".'
        if self._route.place != MAILBOX:
            driver.click(self._mail_link(), why)
        driver.write(driver.main.one("searchbox", "Search mail"), words, why)
        driver.press("Search")
        self._route.arrive(MAILBOX)
        messages = []
        for _ in navigation.pages(driver):
            for place in range(len(self._threads())):
                messages += self._open_thread(self._threads()[place], "It may bear on this.")
        if not messages:
            self._note(f'There is no mail about "{words}".')
        return _oldest_first(messages)

    def read_new_mail(self) -> list[Message]:
        messages = []
        if self._unread():
            self._driver.click(self._mail_link(), "There is unread mail.")
        while self._unread():
            messages += self._open_thread(self._threads()[0], "Unread threads come first.")
        return _oldest_first(messages)

    def find_article(self, words: str) -> Publication:
        self._go_home("Start from the home page.")
        navigation.open_module(driver := self._driver, "/knowledge")
        driver.enter("Search articles", " ".join(keywords(words)))
        driver.press("Search")
        for result in (it for page in navigation.pages(driver) for it in page.all("article")):
            if result.maybe("StaticText", "Published") and is_titled(
                (link := result.one("link")).name, words
            ):
                driver.click(link, f'"{link.name}" fits, and it is published.')
                return self._article(result.one("paragraph").text.split()[0])
        raise Stuck(f"No published article has “{words}”.")

    def read_article(self, number: str) -> Publication:
        self._travel(Record("article", number))
        return self._article(number)

    def act(self, record: Record, action: str, /, **arguments: str) -> None:
        driver, declared = self._driver, self.company.declared.actions[action]
        self._note(f"Next: {declared.in_words(record, arguments)}.")
        self._visit(record)
        driver.press(declared.button)
        forms.enter_arguments(driver, declared, arguments)
        driver.click(driver.foreground.one("button", declared.confirmation), "Confirm it.")
        self._route.arrive(ELSEWHERE)
        if alert := driver.screen.maybe("alert"):
            raise TimedOut(alert.text) if "time-out" in driver.heading else Stuck(f"Refused: {alert.text}")
        if forms.on_screen(driver, self._tables[record.table]) == record:
            self._arrive(record)

    def wait(self) -> bool:
        self._go_home("See whether there is anything to wait for.")
        self._driver.press("Wait for news")
        self._route.arrive(HOME)
        if nothing := self._driver.main.maybe("StaticText", NO_NEWS):
            self._note(NO_NEWS)
        return not nothing

    def conclude(self, finding: str, lasting: bool = False) -> None:
        self._note(memory.lasting(finding) if lasting else finding)

    def _go_home(self, why: str) -> None:
        if self._route.place != HOME:
            self._driver.click(self._driver.screen.one("banner").one("link", HOME), why)
            self._route.arrive(HOME)

    def _visit(self, record: Record) -> None:
        if self._travel(record) is not Way.STAY:
            self._arrive(record)

    def _travel(self, record: Record) -> Way:
        if (way := self._route.way_to(record)) is Way.LINK:
            self._driver.click(self._link_to(record.name), f"Open {record}.")
        elif way is Way.SEARCH:
            navigation.search_for(self._driver, record.name)
            results = self._driver.main.one("table", self._tables[record.table].plural)
            self._driver.click(results.one("link", record.name), f"Open {record}.")
        return way

    def _arrive(self, record: Record) -> None:
        main, table = self._driver.main, self._tables[record.table]
        labels = {field.label for field in table.main if field.target}
        controls = (control for control in main.all("group", "combobox") if control.name in labels)
        self._route.arrive(record, (it.text if it.role == "group" else it.value for it in controls))
        if banner := main.maybe("status"):
            self._driver.read(banner, banner.text)

    def _link_to(self, name: str) -> Node:
        """A reference that can be edited has its link beside it."""
        main = self._driver.main
        beside = (f"Open {box.name}" for box in main.all("combobox") if box.value == name)
        names = {name, f"Back to {name}", *beside}
        return next(link for link in main.all("link") if link.name in names)

    def _records(self, shown: Node, table: Table, fields: Sequence[str]) -> Iterator[Record]:
        for row, cells in reading.rows(shown):
            name, texts = cells[table[table.title].label], {it: cells[table[it].label] for it in fields}
            details = ", ".join(f'{table[each].label} "{text}"' for each, text in texts.items())
            self._driver.read(row, f"{table.label} {name}{details and ': '}{details}.")
            yield Record(table.name, name, texts)

    def _article(self, number: str) -> Publication:
        driver = self._driver
        title, retired = driver.heading, bool(driver.main.maybe("StaticText", _RETIRED))
        self._note(f'{number}, "{title}", {"is retired. It said" if retired else "says"}:')
        passages = reading.passages(driver, driver.main.one("article", "Text"))
        self._route.arrive(Record("article", number), articles_in(passages))
        return Publication(number, title, retired, passages)

    def _mail_link(self) -> Node:
        return next(it for it in self._driver.screen.one("banner").all("link") if it.name.endswith(" unread"))

    def _unread(self) -> int:
        return int(self._mail_link().name.split()[1])

    def _threads(self) -> list[Node]:
        return list(self._driver.main.one("navigation", "Threads").all("link"))

    def _open_thread(self, link: Node, why: str) -> list[Message]:
        self._driver.click(link, f"Open the next thread. {why}")
        messages = list(reading.thread(self._driver))
        self._route.arrive(MAILBOX, numbers_in(line for message in messages for line in message.passages))
        return messages


def _oldest_first(messages: Iterable[Message]) -> list[Message]:
    return sorted(messages, key=lambda message: (message.sent, message.name))
